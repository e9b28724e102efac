import { git } from "@dwp/io/git";

export interface CommitDraft {
  /** Moved to the commit, whatever it held. */
  readonly ref: string;
  readonly subject: string;
  readonly parents: readonly string[];
  /** Starts from the first parent's tree without these paths. Left out, it starts from nothing. */
  readonly without?: readonly string[];
  readonly files: Iterable<readonly [path: string, content: string | Buffer]>;
  /** Trees that git has already, by the path at which to keep them. */
  readonly trees?: readonly (readonly [path: string, tree: string])[];
}

/** Makes every blob, every tree and the commit in one `git fast-import`, past any filter, hook or index. */
export function writeCommit(root: string, draft: CommitDraft): Promise<string> {
  const { ref, subject, parents, without, files, trees = [] } = draft;
  const stream = [
    `commit ${ref}\nmark :1\ncommitter dwp <dwp@localhost> now\n`,
    ...data(`${subject}\n`),
    ...parents.map((parent, index) => `${index === 0 ? "from" : "merge"} ${parent}\n`),
    ...(without?.map((path) => `D ${quoted(path)}\n`) ?? ["deleteall\n"]),
    ...[...files].flatMap(([path, content]) => [`M 100644 inline ${quoted(path)}\n`, ...data(content)]),
    ...trees.map(([path, tree]) => `M 040000 ${tree} ${quoted(path)}\n`),
    "\nget-mark :1\n",
  ];
  const input = Buffer.concat(stream.map((part) => (typeof part === "string" ? Buffer.from(part) : part)));
  return git(root, ["fast-import", "--quiet", "--force", "--date-format=now"], { input });
}

function data(content: string | Buffer): (string | Buffer)[] {
  return [`data ${Buffer.byteLength(content)}\n`, content, "\n"];
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
