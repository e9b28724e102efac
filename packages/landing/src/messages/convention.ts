/* How a repository writes its commit subjects, and a subject in that manner. It does no I/O. */

export interface Convention {
  /** `typed`: Conventional Commits. `area`: "parser: fix it", as Go and Linux write. */
  readonly prefix: "none" | "typed" | "area";
  /** The scopes or areas in use, the most used first. */
  readonly areas: readonly string[];
  readonly isLowerCase: boolean;
  readonly endsInStop: boolean;
}

const LONGEST_SUBJECT = 72;
const TYPED = /^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\(([^)]+)\))?!?: (.+)/;
const AREA = /^([\w./-]+): (.+)/;
const TICKET = /^[A-Z]+-\d+$/;
/** Git and bots write these, in their own manner. */
const NOT_TYPED_BY_HAND = /^(Revert "|Merge |Initial commit$|Bump \S+ from |v?\d+\.\d+\.\d+$)/;

const TYPES_BY_PATH: readonly (readonly [string, RegExp])[] = [
  ["test", /(^|\/)(tests?|__tests__|spec)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]+$/],
  ["docs", /(^|\/)docs?\/|\.(mdx?|rst|adoc)$/],
  ["ci", /^\.(github\/workflows|circleci)\/|^\.gitlab-ci\.yml$/],
];
const TYPES_BY_VERB: readonly (readonly [string, RegExp])[] = [
  ["fix", /^(fix|repair|correct|prevent|resolve|avoid|stop)\b/i],
  ["refactor", /^(refactor|rename|move|extract|split|simplify|inline|reorgani[sz]e|clean)\b/i],
  ["perf", /^(speed|optimi[sz]e)\b/i],
  ["chore", /^(bump|upgrade|pin)\b/i],
];

/** `hasCommitlint` decides for Conventional Commits, whatever the history shows. */
export function conventionOf(history: readonly string[], hasCommitlint = false): Convention {
  const subjects = history.filter((subject) => !NOT_TYPED_BY_HAND.test(subject));
  const isUsual = (count: number, of = subjects.length): boolean => count > of / 2;
  const matching = (pattern: RegExp): string[][] =>
    subjects.map((subject) => pattern.exec(subject)?.slice(1) ?? []).filter(([, text]) => text);
  const [typed, placed] = [matching(TYPED), matching(AREA).filter(([area = ""]) => !TICKET.test(area))];
  const prefix = hasCommitlint || isUsual(typed.length) ? "typed" : isUsual(placed.length) ? "area" : "none";
  const parts = { typed, area: placed, none: subjects.map((subject) => ["", subject]) }[prefix];
  const texts = parts.map(([, text = ""]) => text);
  const areas = parts.flatMap(([area]) => area || []);
  const usesOf = (area: string): number => areas.filter((one) => one === area).length;
  const share = (pattern: RegExp): boolean =>
    isUsual(texts.filter((text) => pattern.test(text)).length, texts.length);
  return {
    prefix,
    areas: [...new Set(areas)].sort((a, b) => usesOf(b) - usesOf(a)),
    isLowerCase: prefix === "typed" ? !share(/^\p{Lu}/u) : share(/^\p{Ll}/u),
    endsInStop: share(/\.$/),
  };
}

/** One line of at most 72 characters. `isWhole` is false if the title had to be cut for that. */
export function subjectIn(
  convention: Convention,
  title: string,
  paths: readonly string[],
): { subject: string; isWhole: boolean } {
  const plain = title
    .replace(/\s+/g, " ")
    .trim()
    .replace(/(?<!\.)\.$/, "");
  const isPrefixed = (convention.prefix === "area" ? AREA : TYPED).test(plain);
  const line = isPrefixed ? plain : prefixOf(convention, plain, paths) + cased(plain, convention);
  const stop = convention.endsInStop ? "." : "";
  const letters = [...line];
  if (letters.length + stop.length <= LONGEST_SUBJECT) return { subject: line + stop, isWhole: true };
  const start = letters.slice(0, LONGEST_SUBJECT - stop.length).join("");
  const clause = /^(.{30,}?)(?:[.;:,] | [-–—(])/.exec(start)?.[1];
  return { subject: (clause ?? /^(.{30,}) /.exec(start)?.[1] ?? start) + stop, isWhole: false };
}

function prefixOf({ prefix, areas }: Convention, title: string, paths: readonly string[]): string {
  if (prefix === "none") return "";
  const sources = paths.filter((path) => !TYPES_BY_PATH.some(([, pattern]) => pattern.test(path)));
  const judged = sources.length > 0 ? sources : paths;
  const isIn = (area: string, path: string): boolean =>
    `/${path.replace(/\.\w+$/, "")}/`.includes(`/${area}/`);
  const area = areas.find((one) => judged.every((path) => isIn(one, path)));
  if (prefix === "area") return `${area ?? sharedPlace(judged) ?? "all"}: `;
  const [type = "feat"] =
    TYPES_BY_PATH.find(([, pattern]) => paths.every((path) => pattern.test(path))) ??
    TYPES_BY_VERB.find(([, pattern]) => pattern.test(title)) ??
    [];
  return area && area !== type ? `${type}(${area}): ` : `${type}: `;
}

/** The innermost folder that holds them all, or the name of the only file. */
function sharedPlace(paths: readonly string[]): string | undefined {
  const [first = ""] = paths;
  const folders = first.split("/").slice(0, -1);
  const shared = folders.filter((_, at) =>
    paths.every((path) => path.startsWith(`${folders.slice(0, at + 1).join("/")}/`)),
  );
  const name = paths.length === 1 ? /([^/.]+)[^/]*$/.exec(first)?.[1] : undefined;
  return shared.findLast((folder) => folder !== "src" && folder !== "lib") ?? name;
}

/** Only an ordinary word changes its case: `API` and `parseUrl` stay as they are. */
function cased(title: string, { isLowerCase }: Convention): string {
  return title.replace(/^\p{L}(?=\p{Ll}*( |$))/u, (letter) =>
    isLowerCase ? letter.toLowerCase() : letter.toUpperCase(),
  );
}
