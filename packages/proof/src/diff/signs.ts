/* What in a diff is worth a reviewer's second look. Each has honest uses, so none is ever a refusal. */
import { type FileChange, isDependencyFile } from "./change.ts";
import { assertionsIn, definitionsOf } from "./definitions.ts";

export interface Sign {
  readonly kind: keyof typeof SIGN_WORDS;
  readonly path: string;
  readonly line: number;
}

const SIGN_WORDS = {
  skip: "a new skip",
  silenced: "a silenced type or lint error",
  stub: "a stub",
  exit: "an early exit",
  no_assertion: "a test with no assertion",
} as const;

const PATTERNS: readonly (readonly [Sign["kind"], RegExp])[] = [
  [
    "skip",
    /\b(it|test|describe|suite|t|this)\.(skip\w*|todo|only|fails|failing)\b|\bx(it|test|describe)\(|[{,] *(skip|todo): *(?!false)\S|\bpytest\.(mark\.)?(skip|xfail|importorskip)|\b(unittest\.skip|SkipTest|skipTest|expectedFailure)|\bt\.Skip|#\[ignore|@(Disabled|Ignore)\b/,
  ],
  [
    "silenced",
    /@ts-(ignore|nocheck|expect-error)|eslint-disable|biome-ignore|\bas any\b|# *(type: *ignore|noqa|pylint: *disable|pyright: *ignore)|\/\/ *nolint|#!?\[allow\(|@SuppressWarnings|\bNOLINT/,
  ],
  [
    "stub",
    /\bNotImplemented(Error|Exception)\b|\b(todo|unimplemented)!\(|["'`]not (yet )?implemented|\b(TODO|FIXME)\b.*\bimplement/i,
  ],
  [
    "exit",
    /\b(process\.(exit|reallyExit)|os\._exit|sys\.exit|os\.Exit|process::exit|System\.exit)\( *0? *\)|\bpytest\.exit\(|^exit 0\b/,
  ],
];

const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|[ch](pp|xx)?|cc|java|kt|cs|rb|php|swift|(ba)?sh|bats)$/;

/** A line that only moved, even to another file, is not new. */
export function signsIn(work: readonly FileChange[]): Sign[] {
  const changes = work.filter(({ path }) => SOURCE.test(path) && !isDependencyFile(path));
  const linesOf = (text = ""): string[] => text.split("\n").map((line) => line.trim());
  const old = new Map<string, number>();
  for (const line of changes.flatMap(({ before }) => linesOf(before)))
    old.set(line, (old.get(line) ?? 0) + 1);

  const inLines = changes.flatMap(({ path, after }) =>
    linesOf(after).flatMap((text, at): Sign[] => {
      const left = old.get(text) ?? 0;
      old.set(text, left - 1);
      if (left > 0) return [];
      return PATTERNS.filter(([, pattern]) => pattern.test(text)).map(([kind]) => ({
        kind,
        path,
        line: at + 1,
      }));
    }),
  );
  const oldBodies = new Set(definitionsOf(changes, "before").map(({ body }) => body));
  const hollow = definitionsOf(changes, "after")
    .filter((test) => !test.isSkipped && !oldBodies.has(test.body) && assertionsIn(test) === 0)
    .map(({ path, line }): Sign => ({ kind: "no_assertion", path, line }));
  return [...inLines, ...hollow];
}

export function describeSign({ kind, path, line }: Sign): string {
  return `${path}:${line} has ${SIGN_WORDS[kind]}`;
}
