/* dwp's answer when a CLI asks whether its agent may do something. It stops mistakes: an allowed program can do anything. */
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { AgentRequest } from "../descriptor/launch.ts";
import { commandsIn, EVERYDAY, isEveryday, startsWith } from "./commands.ts";

export type Grant = Omit<AgentRequest, "env" | "role">;

export type Action =
  | { readonly kind: "read" | "change"; readonly paths: readonly string[] }
  | { readonly kind: "run"; readonly command: string; readonly from?: string | undefined }
  | { readonly kind: "fetch" };

/** A change here would widen what the agent may do next, or run at the next git command. */
const SETTINGS = /(^|\/)(\.git|\.claude(\/settings[^/]*|$)|\.mcp\.json)(\/|$)/i;
/** Passes over quoted text, and captures where output is sent. */
const REDIRECTED_TO = /'[^']*'|"(?:\\.|[^"\\])*"|(?<![=-])>>?\s*(?:"([^"]*)"|'([^']*)'|([^\s;&|)"']+))/g;

export function permits(grant: Grant, action: Action): boolean {
  if (action.kind === "read") return action.paths.every((path) => isInside(grant, resolve(grant.cwd, path)));
  if (grant.readOnly) return false;
  if (action.kind === "fetch") return grant.network === true;
  if (action.kind === "run") return mayRun(grant, action.command, action.from);
  return action.paths.length > 0 && action.paths.every((path) => mayChange(grant, resolve(grant.cwd, path)));
}

function mayRun(grant: Grant, line: string, from = grant.cwd): boolean {
  let dir = from;
  for (const command of commandsIn(line)) {
    const [program = "", ...args] = command;
    if (isEveryday(command)) {
      if (args.some((word) => strays(grant, dir, word, EVERYDAY.changing.includes(program)))) return false;
      if (program === "cd") dir = resolve(dir, args[0] ?? "/");
    } else if (!grant.commandClasses?.some((head) => startsWith(command, head))) return false;
  }
  const targets = [...line.matchAll(REDIRECTED_TO)].flatMap(
    ([, ...spellings]) => spellings.find(Boolean) ?? [],
  );
  return isInside(grant, dir) && !targets.some((target) => strays(grant, dir, target, true));
}

/** Whether a word names a place that is out of bounds. One such as `/^a/d` names no place at all. */
function strays(grant: Grant, dir: string, word: string, changes: boolean): boolean {
  if (/^(~|\$\{?HOME\b)/.test(word) || (changes && /^\$[\w{]/.test(word))) return true;
  const path = resolve(dir, word);
  if (path === "/dev/null" || !existsSync(`/${path.split("/")[1]}`)) return false;
  return !(changes ? mayChange(grant, path) : isInside(grant, path));
}

function mayChange(grant: Grant, path: string): boolean {
  return isInside(grant, path) && !SETTINGS.test(relative(realPath(grant.cwd), realPath(path)));
}

function isInside({ cwd, extraDirs = [] }: Grant, path: string): boolean {
  return [cwd, ...extraDirs].some((dir) => `${realPath(path)}/`.startsWith(`${realPath(dir)}/`));
}

/** With its links followed, as far as it exists. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}
