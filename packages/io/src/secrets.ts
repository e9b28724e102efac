import { type FieldPath, pathText } from "@dwp/wire";

export interface SecretFinding {
  readonly path: FieldPath;
  /** Such as `packet.decisions[0]`. */
  readonly where: string;
  /** Such as `a GitHub token`. */
  readonly label: string;
}

/** No shape accepts a value that starts with `<`. */
const REDACTED = "<redacted>";
const SECRET_SUFFIX = "_(?:API_KEY|TOKEN|SECRET|SECRET_KEY|ACCESS_KEY|PASSWORD)";

/** A word's start. In JSON text, such as an agent's stream, a line break is a backslash and a letter. */
const word = (shape: RegExp): RegExp => new RegExp(`(?:\\b|(?<=\\\\[nrt]))${shape.source}`, "g");

/** The standard's shapes, in its order. The first group is what redaction keeps. */
const SHAPES: readonly (readonly [label: string, shape: RegExp])[] = [
  ["a private key block", /()-----BEGIN [A-Z ]*PRIVATE KEY-----(?:.*?-----END [A-Z ]*PRIVATE KEY-----|.*)/gs],
  ["a GitHub token", word(/()(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{40}\w*)\b/)],
  ["an Anthropic key", word(/()sk-ant-[\w-]{20}[\w-]*/)],
  ["an OpenAI-style key", word(/()sk-(?:proj-)?[A-Za-z0-9]{32}[A-Za-z0-9]*\b/)],
  ["a Slack token", word(/()xox[abposr]-[A-Za-z0-9-]{10}[A-Za-z0-9-]*/)],
  ["an AWS access key id", word(/()AKIA[A-Z0-9]{16}\b/)],
  [
    "a secret assignment",
    new RegExp(`\\b([A-Z][A-Z0-9_]*${SECRET_SUFFIX}\\s*[=:]\\s*["']?)[^\\s"'$<{]{8}[^\\s"']*`, "g"),
  ],
];

/** Redacted but not refused: credentials in a URL, and OpenAI's keys with dashes, which the standard's shape misses. */
const MORE_SHAPES = [
  /(:\/\/)(?:[^\s/:@]*:[^\s/@]+|[\w-]{20,255})(?=@)/g,
  word(/()sk-(?:proj|svcacct|admin)-[\w-]{32}[\w-]*/),
];
const SECRET_NAME = /(^|_)(API_?KEY|TOKEN|SECRET|SECRET_KEY|ACCESS_KEY|PRIVATE_KEY|PASSWORD|PASSWD)$/i;
/** Shorter values, such as `true`, would blank out ordinary words. */
const SHORTEST_SECRET = 8;
/** Any other `*_KEY` may as well hold a path or a short name. */
const KEY_VALUE = /^[^\s/~.]\S{15,}$/;

const LITERAL_KEY = /^(?=.*\d)(?=.*[a-z])[\w+/=-]{16,}$/i;
const PLACEHOLDER = /^[^\n]*(example|dummy|fake|placeholder|changeme|test[-_]|xxxxxx)/i;

/** The first string at any depth that has the shape of a secret, or holds one of `env`'s. Keys are not screened. */
export function findSecret(
  value: unknown,
  root = "",
  env: NodeJS.ProcessEnv = {},
): SecretFinding | undefined {
  return search(value, root, [], secretValues(env));
}

/** Blanks the standard's shapes, credentials in URLs and the values of `env`'s secret-named variables. `findSecret` passes the result. */
export function redactSecrets(text: string, env: NodeJS.ProcessEnv = {}): string {
  const withoutValues = secretValues(env).reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  return [...MORE_SHAPES, ...SHAPES.map(([, shape]) => shape)].reduce(
    (rest, shape) => rest.replace(shape, `$1${REDACTED}`),
    withoutValues,
  );
}

/**
 * The secrets in a file that is about to be committed. Source code is full of what a journal would refuse, such as
 * `API_TOKEN = process.env.API_TOKEN`, so an assignment counts only if its value looks like a key.
 */
export function secretsInFile(text: string, env: NodeJS.ProcessEnv): { label: string; text: string }[] {
  const shaped = SHAPES.flatMap(([label, shape]) =>
    Array.from(text.matchAll(shape), ([whole, kept = ""]) => ({
      label,
      kept,
      text: whole.slice(kept.length),
    })),
  ).filter(({ kept, text }) => (kept === "" || LITERAL_KEY.test(text)) && !PLACEHOLDER.test(text));
  const known = Object.entries(env)
    .filter(([name, value = ""]) => isSecretVariable(name.replace(/(^|_)PASS$/i, "$1PASSWORD"), value))
    .flatMap(([name, value = ""]) =>
      /[^a-z]/.test(value) && text.includes(value) ? { label: `the value of ${name}`, text: value } : [],
    );
  // A key block is long, and known by its first line of data.
  const lineOf = (secret: string): string =>
    /^[\w+/=]{16,}/m.exec(secret.startsWith("-----") ? secret : "")?.[0] ?? secret;
  return [...shaped, ...known]
    .map(({ label, text }) => ({ label, text: lineOf(text) }))
    .filter(({ text }) => !text.startsWith("-----"));
}

function search(
  value: unknown,
  root: string,
  path: FieldPath,
  known: readonly string[],
): SecretFinding | undefined {
  if (typeof value === "string") {
    const isKnown = known.some((secret) => value.includes(secret));
    const label = isKnown
      ? "the value of a secret variable"
      : SHAPES.find(([, shape]) => value.search(shape) >= 0)?.[0];
    return label === undefined ? undefined : { path, where: pathText(root, path), label };
  }
  if (typeof value !== "object" || value === null) return undefined;
  for (const [step, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const finding = search(child, root, [...path, step], known);
    if (finding) return finding;
  }
  return undefined;
}

/** Longest first, in case one holds another. */
function secretValues(env: NodeJS.ProcessEnv): string[] {
  return Object.entries(env)
    .flatMap(([name, value = ""]) => (isSecretVariable(name, value) ? [value] : []))
    .sort((a, b) => b.length - a.length);
}

function isSecretVariable(name: string, value: string): boolean {
  if (SECRET_NAME.test(name)) return value.length >= SHORTEST_SECRET;
  return /_KEY$/i.test(name) && KEY_VALUE.test(value);
}
