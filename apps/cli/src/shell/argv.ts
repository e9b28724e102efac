import { type Command, type CommandGroup, isGroup, type OptionSpecs } from "./command.ts";

const OPTIONS_OF_ANY_VERB: OptionSpecs = {
  format: { help: "", value: "FORMAT" },
  json: { help: "" },
  help: { help: "" },
};

/** Every option of a command, or of all the verbs below a group. */
export function optionsBelow(node: Command | CommandGroup): OptionSpecs {
  if (!isGroup(node)) return node.options ?? {};
  return Object.assign({}, ...Object.values(node.verbs).map(optionsBelow));
}

/**
 * The standard takes flags before or after the verb, and any unambiguous prefix of one.
 * commander wants verbs first and flags in full.
 */
export function normalizeArgv(node: Command | CommandGroup, argv: readonly string[]): string[] {
  const options: OptionSpecs = { ...OPTIONS_OF_ANY_VERB, ...optionsBelow(node) };
  const verbs = isGroup(node) ? node.verbs : {};
  const rest = [...argv];
  for (let index = 0; index < rest.length && rest[index] !== "--"; index += 1) {
    const word = rest[index] as string;
    const [, typed, inlineValue] = /^--([^=]+)(=.*)?$/s.exec(word) ?? [];
    if (typed !== undefined) {
      const name = completeFlag(typed, Object.keys(options));
      if (!isGroup(node)) rest[index] = `--${name}${inlineValue ?? ""}`;
      // `--json` is a switch for some verbs of a group, and no payload is a bare word.
      const isSwitch =
        options[name]?.value === undefined ||
        (name === "json" && Object.hasOwn(verbs, rest[index + 1] ?? ""));
      if (!isSwitch && inlineValue === undefined) index += 1;
    } else if (Object.hasOwn(verbs, word)) {
      const verb = verbs[word] as Command | CommandGroup;
      const words = rest.toSpliced(index, 1);
      const ignoresPayload = options.json?.value !== undefined && optionsBelow(verb).json === undefined;
      return [word, ...normalizeArgv(verb, ignoresPayload ? withoutPayload(words) : words)];
    } else if (isGroup(node) && !word.startsWith("-")) {
      return rest.some(isHelpFlag) ? ["--help"] : [word];
    }
  }
  // A group with no verb has only its help to offer.
  return isGroup(node) ? rest.filter(isHelpFlag) : rest;
}

function isHelpFlag(word: string): boolean {
  return word === "--help" || word === "-h";
}

/** The standard's verbs ignore a `--json` payload that they have no use for. */
function withoutPayload(words: readonly string[]): readonly string[] {
  const at = words.findIndex((word, index) => word === "--json" && /^\s*["[{]/.test(words[index + 1] ?? ""));
  return at === -1 ? words : words.toSpliced(at, 2);
}

function completeFlag(typed: string, names: readonly string[]): string {
  const candidates = names.filter((name) => name.startsWith(typed));
  return candidates.length === 1 ? (candidates[0] as string) : typed;
}

/** Read before parsing, so that a usage error is JSON too. */
export function asksForJson(argv: readonly string[], jsonIsPayload: boolean): boolean {
  const words = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  return words.some(
    (word, index) =>
      word === "--format=json" ||
      (word === "--format" && words[index + 1] === "json") ||
      (word === "--json" && !jsonIsPayload),
  );
}
