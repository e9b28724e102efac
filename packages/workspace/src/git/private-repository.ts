/*
 * A workspace's `.git`. It is what `git clone --shared` would make: it borrows the objects of its source and has refs,
 * a stash, hooks and settings of its own. It is written by hand because it is made anew for every task, in a folder that
 * is not empty, and because git will not share the objects of a shallow clone.
 */
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { explained, isDirectory, isFile, listDir, resolveInside } from "@dwp/io";
import { gitIn, type Repository } from "./repository.ts";

export interface Head {
  readonly commit: string;
  /** Without one, HEAD is detached. */
  readonly branch?: string;
  /** Other branches to show at these commits, whatever the source has. */
  readonly branches?: Readonly<Record<string, string>>;
}

/** Filled by `setup`, and costly to fetch again. */
const KEPT = ["modules", "lfs"];
/** Settings that tie a repository to its place, its storage or its remotes. */
const NOT_COPIED =
  /^(core\.(bare|worktree|hookspath|fsmonitor|repositoryformatversion|splitindex)$|lfs\.storage$|(extensions|include|includeif|branch|maintenance|remote)\.)/;
const OURS: readonly Setting[] = [
  ["core.bare", "false"],
  ["core.logallrefupdates", "true"],
  // dwp sets file times to see what `setup` reads, which must not make git read every file again.
  ["core.checkstat", "minimal"],
  ["core.trustctime", "false"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
];

/** A run sees the refs as they were when it began, so that what the person commits meanwhile reaches no agent or check. */
const listings = new WeakMap<Repository, string>();

type Setting = readonly [key: string, value: string];

/** Replaces whatever `.git` the folder has. `settings` is the text of its config file. */
export async function writePrivateRepository(
  source: Repository,
  folder: string,
  head: Head,
  settings: string,
): Promise<void> {
  const refs = await refsOf(source, head);
  const gitDir = join(folder, ".git");
  explained("write", gitDir, () => {
    if (!isDirectory(gitDir)) rmSync(gitDir, { force: true });
    for (const name of listDir(gitDir).filter((name) => !KEPT.includes(name)))
      rmSync(join(gitDir, name), { recursive: true, force: true });
    for (const name of ["objects/info", "objects/pack", "refs/heads", "refs/tags", "info", "hooks"])
      mkdirSync(join(gitDir, name), { recursive: true });
    const files = {
      ...refs,
      config: settings,
      "objects/info/alternates": `${join(source.commonDir, "objects")}\n`,
      HEAD: head.branch ? `ref: refs/heads/${head.branch}\n` : `${head.commit}\n`,
    };
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(gitDir, name)), { recursive: true });
      writeFileSync(join(gitDir, name), content);
    }
    const shared = ["shallow", "info/exclude", "info/attributes"].map((name) => [source.commonDir, name]);
    for (const [from = "", name = ""] of [...shared, [source.gitDir, "info/sparse-checkout"]])
      if (isFile(join(from, name))) copyFileSync(join(from, name), join(gitDir, name));
  });
}

/** Runs git as an agent in that folder would, but never finds a repository above it. */
export function asOwnRepository(folder: string): string[] {
  return [`--git-dir=${join(folder, ".git")}`, `--work-tree=${folder}`];
}

/** The source's own settings and its identity. Its remotes can be fetched from, and not pushed to. */
export async function settingsOf(source: Repository, commit: string): Promise<string> {
  const listing = await gitIn(source, ["config", "--list", "--show-scope", "-z"]);
  const found = Array.from(listing.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g))
    .filter(([, scope, key]) => scope === "local" || scope === "worktree" || key?.startsWith("user."))
    .map(([, , key = "", value = "true"]): Setting => [key, value]);
  const isSha256 = commit.length === 64;
  const settings: Setting[] = [
    ...found.filter(([key]) => !NOT_COPIED.test(key)),
    ...found.flatMap((setting) => remoteOf(source, setting)),
    ...OURS,
    ["core.repositoryformatversion", isSha256 ? "1" : "0"],
    ...(isSha256 ? [["extensions.objectformat", "sha256"] as const] : []),
  ];
  return settings.map(configText).join("");
}

function remoteOf({ top, commonDir }: Repository, [key, url]: Setting): Setting[] {
  const name = /^remote\.(.+)\.url$/.exec(key)?.[1];
  const isPath = !/^[^/]*:/.test(url);
  const place = resolve(top, url.replace(/^file:\/\//, ""));
  const isSource =
    (isPath || url.startsWith("file:")) && [top, commonDir].some((own) => resolveInside(own, place));
  if (name === undefined || isSource) return [];
  return [
    [key, isPath ? place : url],
    [`remote.${name}.fetch`, `+refs/heads/*:refs/remotes/${name}/*`],
    [`remote.${name}.pushurl`, "/dev/null/a-workspace-does-not-push"],
  ];
}

function configText([key, value]: Setting): string {
  const [, section, subsection, name] = /^([^.]*)\.(?:(.*)\.)?([^.]*)$/s.exec(key) ?? [];
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  return `[${section}${subsection === undefined ? "" : ` ${quoted(subsection)}`}]\n\t${name} = ${quoted(value)}\n`;
}

/** The files that hold the source's branches, tags and remote branches. */
async function refsOf(
  source: Repository,
  { commit, branch, branches }: Head,
): Promise<Record<string, string>> {
  const format = "--format=%(objectname) %(refname) %(symref)";
  const listing =
    listings.get(source) ??
    (await gitIn(source, ["for-each-ref", format, "refs/heads", "refs/tags", "refs/remotes"]));
  listings.set(source, listing);
  const packed: string[] = [];
  const loose: Record<string, string> = {};
  for (const [id, name = "", target] of listing.split("\n").map((line) => line.split(" "))) {
    if (target) loose[name] = `ref: ${target}\n`;
    else if (id) packed.push(`${id} ${name}\n`);
  }
  for (const [name, id] of Object.entries({ ...branches, ...(branch && { [branch]: commit }) }))
    loose[`refs/heads/${name}`] = `${id}\n`;
  return { ...loose, "packed-refs": packed.join("") };
}
