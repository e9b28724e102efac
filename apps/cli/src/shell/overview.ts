import type { Command as Parser } from "commander";
import type { CatalogEntry } from "./command.ts";

/** Sets up `dwp --help`. No command is hidden from commander, so that it suggests any of them for a mistyped name. */
export async function declareOverview(program: Parser, catalog: readonly CatalogEntry[]): Promise<void> {
  const others = new Map<string, string[]>();
  for (const { name, group, everyday, load } of catalog) {
    const command = program.command(name).helpGroup(`${group}:`);
    if (everyday) command.summary((await load()).summary);
    else others.set(group, [...(others.get(group) ?? []), name]);
  }

  const width = Math.max(...[...others.keys()].map((group) => group.length));
  const rows = [...others].map(([group, names]) => `  ${group.padEnd(width)}  ${names.join(" ")}`);
  program.configureHelp({
    formatItemList: (heading, items) =>
      items.length === 0 || others.has(heading.replace(/:$/, "")) ? [] : [heading, ...items, ""],
  });
  program.addHelpText("after", ["", "Others:", ...rows, "", "dwp COMMAND --help tells more."].join("\n"));
}
