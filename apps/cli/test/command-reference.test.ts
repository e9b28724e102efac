import { join } from "node:path";
import { expect, test } from "vitest";
import { WORKSPACE } from "#kit/sandbox.ts";
import { loadVerbs } from "./catalog.ts";

/** A flag that this many commands take is described once. */
const OFTEN = 12;

const OPENING = `# Commands

Generated from the commands' own declarations, by \`pnpm vitest run command-reference -u\`. Each command's \`--help\` says the
same. [Records](records.md#the-standards-verbs) lists the exit codes.

Every command takes \`--format json\`, which gives an error as \`{"error": {"code", "message", "next"}}\`. Where \`--json\` is
not a payload, it means the same. Many commands share these flags:`;

test("the command reference is what the commands declare", async () => {
  const verbs = await loadVerbs();
  const items = verbs.flatMap(({ options }) => Object.entries(options).map(flagItem));
  const common = [...new Set(items)].filter(
    (item) => items.filter((other) => other === item).length >= OFTEN,
  );
  const sections = verbs.flatMap((verb, index) => [
    ...(verb.group === verbs[index - 1]?.group ? [] : [`## ${verb.group}`]),
    ...section(verb, common),
  ]);
  const page = `${[OPENING, common.join("\n"), ...sections].join("\n\n")}\n`;
  await expect(page).toMatchFileSnapshot(join(WORKSPACE, "docs/reference/commands.md"));
});

function section({ path, summary, args, options }, common) {
  const flags = Object.entries(options);
  const own = [
    ...Object.entries(args).map(([arg, help]) => `- \`${arg}\`: ${escaped(help)}`),
    ...flags.map(flagItem).filter((item) => !common.includes(item)),
  ];
  const shared = flags.filter((flag) => common.includes(flagItem(flag))).map(([name]) => `\`--${name}\``);
  const takes = shared.length > 0 ? ` It takes ${shared.join(", ")}.` : "";
  return [`### \`${path}\``, `${escaped(summary)}.${takes}`, own.join("\n")].filter(Boolean);
}

function flagItem([name, { value, help, choices, required, repeatable, default: fallback }]) {
  const facts = [
    help,
    choices && `one of ${choices.join(", ")}`,
    fallback && `default: ${fallback}`,
    required && "required",
    repeatable && "repeatable",
  ];
  return `- \`--${name}${value ? ` ${value}` : ""}\`: ${escaped(facts.filter(Boolean).join("; "))}`;
}

function escaped(text) {
  return text.replace(/[<*]/g, "\\$&");
}
