import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { measure, median, type Result } from "./measure.ts";
import { RUN_FIGURES } from "./runs.ts";
import { SCENARIOS } from "./scenarios.ts";

const { values: options } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    rounds: { type: "string", default: "11" },
    keep: { type: "boolean" },
  },
});
const rounds = Number(options.rounds);
const isChosen = ({ name }: { name: string }): boolean => new RegExp(options.only).test(name);
const [chosen, figures] = [SCENARIOS.filter(isChosen), RUN_FIGURES.filter(isChosen)];
if (chosen.length + figures.length === 0 || !(rounds >= 1)) {
  console.error("Usage: pnpm bench [--only PATTERN] [--rounds N] [--keep]");
  console.error(
    `PATTERN is matched against: ${[...SCENARIOS, ...RUN_FIGURES].map(({ name }) => name).join(", ")}`,
  );
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "dwp-bench-")));
isolateEnvironment(scratch);
process.chdir(scratch);
try {
  console.log("| Work | ms | x `node -e 0` | Target | Peak MiB |\n| --- | --: | --: | --- | --: |");
  const results = chosen.flatMap((scenario) => {
    const measured = measure(scenario, rounds);
    console.log(measured.map(rowOf).join("\n"));
    return measured;
  });
  if (results.length > 0) console.log(`\n${conditionsOf(results)}`);
  if (figures.length > 0) console.log("\n| Work | Figure | Target | From |\n| --- | --: | --- | --- |");
  for (const { work, target, measure } of figures) {
    const { value, detail } = measure();
    console.log(
      `| ${work} | ${value.toFixed(2)} | ${target}${value <= target ? "" : " **missed**"} | ${detail} |`,
    );
  }
} finally {
  if (options.keep) console.error(`The plans are in ${scratch}.`);
  else rmSync(scratch, { recursive: true, force: true });
}

/** Extra certificates slow both sides by some 40 ms, which would flatter every ratio. */
function isolateEnvironment(home: string): void {
  for (const name of Object.keys(process.env)) {
    if (/^(NODE|DWP|HERDR|AGENTKIT|CLAUDE|GIT|XDG|npm|pnpm)_/.test(name)) delete process.env[name];
  }
  process.env.HOME = home;
}

function rowOf({ probe: { work, target, targetMiB }, ms, ratio, peakMiB }: Result): string {
  const limits = [target, targetMiB && `${targetMiB} MiB`].filter(Boolean).join(", ");
  const shown = ratio.toFixed(ratio < 10 ? 2 : 1);
  const isMissed = Number(shown) > (target ?? Infinity) || peakMiB >= (targetMiB ?? Infinity);
  const cells = [work, ms.toFixed(0), shown, limits + (isMissed ? " **missed**" : "")];
  return `| ${[...cells, peakMiB.toFixed(0)].join(" | ")} |`;
}

function conditionsOf(results: readonly Result[]): string {
  const yardstick = median(results.map(({ nodeMs }) => nodeMs)).toFixed(0);
  const machine = `${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}`;
  const load = `load average ${loadavg()[0]?.toFixed(1)}`;
  return `Node ${process.versions.node}, ${machine}, ${load}. \`node -e 0\` took ${yardstick} ms, and this run ${process.uptime().toFixed(0)} s.`;
}
