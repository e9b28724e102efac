import { type Diagnosis, diagnose } from "@dwp/agents/setup";
import { countOf, printable } from "@dwp/wire";
import manifest from "../../package.json" with { type: "json" };
import { defineCommand } from "../shell/command.ts";
import { installationOf } from "./shared/self.ts";
import { type Colors, colorsFor, widestOf } from "./shared/style.ts";

export const command = defineCommand({
  summary: "Check the installation, this repository's set-up and its plans",
  async run(_options, session) {
    const health = await diagnose(installationOf(session), manifest.engines.node.replace(">=", ""));
    const { ok, checks, next } = health;
    const problems = checks.filter(({ state }) => state === "problem");
    const total = ok ? "No problems." : `${countOf(problems.length, "problem")}.`;
    return {
      json: health,
      text: [...linesOf(checks, colorsFor(session)), "", total, `Next: ${printable(next)}`].join("\n"),
      styled: true,
      exitCode: ok ? 0 : 1,
    };
  },
});

function linesOf(checks: readonly Diagnosis[], colors: Colors): string[] {
  const width = widestOf(checks.map(({ subject }) => subject));
  const paint = { ok: colors.green, warning: colors.yellow, problem: colors.red };
  return checks.flatMap(({ subject, state, detail, next }) => [
    `${paint[state](state.padEnd(7))}  ${printable(`${subject.padEnd(width)}  ${detail}`)}`,
    ...(next === null ? [] : [colors.dim(`${" ".repeat(width + 11)}${printable(next)}`)]),
  ]);
}
