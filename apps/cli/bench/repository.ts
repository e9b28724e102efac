import { mkdirSync, mkdtempSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { dwp, time } from "./process.ts";

export const PLAN_DIR = ".dwp/plans/PLAN_001_bench_plan";

/** So quick that its time is left in a figure. */
const AGENT = 'mkdir -p src && echo ok > "src/$DWP_TASK.txt"';

interface Shape {
  readonly tasks: number;
  readonly files?: number;
  /** For every task. Default: a file of its own. */
  readonly touches?: string;
  /** Tasks come in chains of this length, each task after the one before. */
  readonly chain?: number;
  readonly checkSeconds?: number;
}

/** A git repository in the working directory, with a `plan.yaml` of `tasks` tasks and `files` other files. */
export function repository(shape: Shape): string {
  const { tasks, files = 20 } = shape;
  const root = resolve(mkdtempSync(`${tasks}-tasks-${files}-files-`));
  const lastHour = new Date(Date.now() - 3_600_000);
  for (let at = 0; at < files; at += 1) {
    const path = join(root, `lib/area-${Math.floor(at / 400)}/unit-${Math.floor(at / 20)}/file-${at}.ts`);
    writeFile(path, `export const value${at} = ${at};\n`);
    // Git hashes again any file that is as new as its index, which a checkout's files seldom are.
    utimesSync(path, lastHour, lastHour);
  }
  writeFile(join(root, ".gitignore"), ".dwp/\n");
  writeFile(join(root, "plan.yaml"), planFile(shape));
  const git = (...args: string[]): unknown => time({ cwd: root, argv: ["git", ...args] });
  git("init");
  git("config", "user.name", "Bench");
  git("config", "user.email", "bench@example.com");
  git("config", "gc.auto", "0");
  git("add", "--all");
  git("commit", "--quiet", "--message", "Start");
  return root;
}

export function approved(root: string): string {
  time(dwp(root, "new", "plan.yaml"));
  time(dwp(root, "approve", "--by", "Bench"));
  return root;
}

export function withAgents(root: string, { count = 4, seconds = 0 } = {}): string {
  const command = ["/bin/sh", "-c", `${pause(seconds)}${AGENT}`];
  for (let at = 0; at < count; at += 1)
    time(dwp(root, "pool", "add", `agent-${at}`, "--kind", "command", "--enable", "--", ...command));
  return root;
}

const pause = (seconds: number): string => (seconds > 0 ? `sleep ${seconds} && ` : "");

export function writeFile(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function planFile({ tasks: count, touches, chain = 5, checkSeconds = 0 }: Shape): string {
  const tasks = Array.from({ length: count }, (_, at) => [
    `  - id: part-${at}`,
    `    title: Build part ${at} of the importer`,
    `    touches: ${touches ?? `src/T-part-${at}.txt`}`,
    `    check: ${pause(checkSeconds)}grep ok src/T-part-${at}.txt`,
    ...(at % chain === 0 ? [] : [`    after: part-${at - 1}`]),
  ]);
  const head = [
    "name: bench plan",
    "goal: Every part is built.",
    "unattended: true",
    `parallel: ${touches === undefined}`,
  ];
  return `${[...head, "tasks:", ...tasks.flat()].join("\n")}\n`;
}
