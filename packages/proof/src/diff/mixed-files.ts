/* Files that hold both code and a part of the check. */

interface Blended {
  readonly withOldTests: string;
  readonly withNewTests: string;
}

type Blend = (before: string, after: string) => Blended;

interface Check {
  /** The words of its command. */
  readonly words: ReadonlySet<string>;
  readonly runsTests: boolean;
}

/** Each pattern matches the passages that belong to the tests, and which may stand at the end of the file. */
const PASSAGES: readonly (readonly [file: RegExp, passage: RegExp])[] = [
  [/\.rs$/, /^#\[cfg\(test\)\]\s*mod \w+ \{$.*?^\}\r?\n?/gms],
  [
    /(^|\/)(pyproject\.toml|setup\.cfg|Cargo\.toml)$/,
    /^\[(?:tool[.:](?:pytest|coverage)|\[test\]).*\r?\n(?:(?!\[).*(?:\r?\n|$))*/gm,
  ],
  [/(^|\/)CMakeLists\.txt$/, /^(?:add_test|set_tests_properties)\s*\([^)]*\)\r?\n?/gim],
  [/(^|\/)(GNUm|M)akefile$/, /^(?:test|check)[\w-]*:.*\r?\n(?:\t.*(?:\r?\n|$))*/gm],
];

const RUNNER_KEYS = ["jest", "mocha", "vitest", "ava", "c8", "nyc"];

export function blendFor(path: string, check: Check): Blend | undefined {
  if (/(^|\/)package\.json$/.test(path)) return (before, after) => blendManifests(before, after, check);
  const passage = PASSAGES.find(([file]) => file.test(path))?.[1];
  return passage && check.runsTests ? (before, after) => blendPassages(before, after, passage) : undefined;
}

function blendPassages(before: string, after: string, passage: RegExp): Blended {
  const partsOf = (text: string): Parts => ({
    code: text.replace(passage, "").trimEnd(),
    tests: (text.match(passage) ?? []).map((found) => found.trimEnd()).join("\n"),
  });
  return blend({ before, after }, partsOf, (code, tests) => `${code}\n${tests}\n`);
}

interface Manifest {
  readonly scripts?: Readonly<Record<string, unknown>>;
}

function blendManifests(before: string, after: string, { words, runsTests }: Check): Blended {
  const [old, now] = [manifestIn(before), manifestIn(after)];
  if (!old || !now) return { withOldTests: after, withNewTests: before };
  // A new script is the work itself, unless npm runs it around an old one.
  const isOfCheck = (script: string): boolean =>
    [script, script.replace(/^(pre|post)/, "")].some(
      (name) => name in (old.scripts ?? {}) && (words.has(name) || (runsTests && /test|spec/.test(name))),
    );
  const partsOf = (text: string): Parts => {
    const { scripts = {}, ...fields } = manifestIn(text) as Manifest;
    const part = (isTests: boolean): string =>
      JSON.stringify({
        ...pick(fields, (key) => RUNNER_KEYS.includes(key) === isTests),
        scripts: pick(scripts, (name) => isOfCheck(name) === isTests),
      });
    return { code: part(false), tests: part(true) };
  };
  return blend({ before, after }, partsOf, (...parts) => {
    const [code, tests]: Manifest[] = parts.map((part) => JSON.parse(part));
    return JSON.stringify({ ...code, ...tests, scripts: { ...code?.scripts, ...tests?.scripts } }, null, 2);
  });
}

interface Parts {
  readonly code: string;
  readonly tests: string;
}

/** Where only one part has changed, the texts are kept as they are. */
function blend(
  { before, after }: { before: string; after: string },
  partsOf: (text: string) => Parts,
  join: (code: string, tests: string) => string,
): Blended {
  const [old, now] = [partsOf(before), partsOf(after)];
  if (old.tests === now.tests) return { withOldTests: after, withNewTests: before };
  if (old.code === now.code) return { withOldTests: before, withNewTests: after };
  return { withOldTests: join(now.code, old.tests), withNewTests: join(old.code, now.tests) };
}

function pick(fields: object, isWanted: (key: string) => boolean): object {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => isWanted(key)));
}

function manifestIn(text: string): Manifest | undefined {
  try {
    return JSON.parse(text.trim()) ?? undefined;
  } catch {
    return undefined;
  }
}
