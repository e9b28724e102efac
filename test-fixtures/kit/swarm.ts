import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { setAddon } from "../../packages/config/src/index.ts";
import { approvedPlan, PLAN_NAME, type PlanSketch } from "./plan.ts";
import { declareAccount } from "./pool.ts";
import { gitRepo, Sandbox, scratchDir, until } from "./sandbox.ts";

export const PLAN_BRANCH = `dwp/${PLAN_NAME}/main`;

/**
 * What every scripted agent begins with. It logs `<run id> <account> <lane|in_place>` and keeps its brief.
 * `$name` is the task's slug and `$turn` counts its agents; `mark` and `await` let agents and tests meet.
 */
const PRELUDE = `name=\${DWP_TASK#T-}; turn=\${DWP_PANE##*.}
cat > "$DESK/$DWP_PANE.brief"
echo $$ > "$DESK/$DWP_PANE.pid"
if grep -q '"mode": "in_place"' "$DWP_PLAN/analysis_results/delegations/$DWP_PANE/run.json"; then place=in_place; else place=lane; fi
echo "$DWP_PANE $DWP_ACCOUNT $place" >> "$DESK/turns"
solve() { mkdir -p src; echo ok > "src/$name.txt"; }
mark() { touch "$DESK/$1"; }
await() { until [ -e "$DESK/$1" ]; do sleep 0.05; done; }
`;

export interface AgentSketch {
  /** Shell, after the prelude. */
  script: string;
  role?: "reviewer";
  env?: Record<string, string>;
  /** Shell that prints its quota. */
  capacity?: string;
}

export interface SwarmSketch extends PlanSketch {
  /** By account. Default: one agent that solves its task. */
  agents?: Record<string, string | AgentSketch>;
}

/** An approved plan with a pool of scripted `command` agents, and a state folder of its own. */
export async function swarmPlan({ agents = { ada: "solve" }, ...sketch }: SwarmSketch = {}) {
  const repo = gitRepo(sketch.files);
  await setAddon(repo.root, "direct", { enabled: true });
  const plan = await approvedPlan(sketch, repo.commit("enable direct"));
  const desk = new Sandbox(scratchDir());
  const env = { DESK: desk.root, XDG_STATE_HOME: desk.path("state") };
  for (const [name, agent] of Object.entries(agents)) {
    const { script, capacity, ...rest } = typeof agent === "string" ? { script: agent } : agent;
    desk.write({ [`${name}.sh`]: PRELUDE + script });
    const programs = {
      command: ["sh", desk.path(`${name}.sh`)],
      ...(capacity && { capacity: ["sh", "-c", capacity] }),
    };
    await declareAccount(plan.ref, { name, kind: "command", ...programs, ...rest });
  }

  const dwp = (args: string[], more = {}) => {
    const process = repo.dwp(args, { env: { ...env, ...more } });
    onTestFinished(async () => {
      process.kill("SIGKILL");
      await process;
    });
    return process;
  };
  return {
    ...plan,
    desk,
    env,
    dwp,
    run: (args: string[] = [], more = {}) => dwp(["run", ...args], more),
    /** `T-a.1 ada lane`, for each agent that has started. */
    turns: () => (desk.has("turns") ? desk.read("turns").trim().split("\n") : []),
    brief: (id: string) => desk.read(`${id}.brief`),
    pidOf: (id: string) => Number(desk.read(`${id}.pid`)),
    marked: (name: string) => until(() => desk.has(name)),
    /** The tasks whose work is on the plan's branch, in the order of their merges. */
    merged: () =>
      [
        ...repo
          .git("log", "--first-parent", "--reverse", "--format=%s", PLAN_BRANCH)
          .matchAll(/^Merge (\S+):/gm),
      ].map(([, task]) => task),
    /** The facts of dwp's own statements of one kind. */
    statements: (kind: string) =>
      plan
        .events()
        .filter(({ statement }) => statement?.startsWith(`dwp/1 ${kind} `))
        .map(({ statement }) => JSON.parse(statement.slice(`dwp/1 ${kind} `.length))),
    /** The files of the run's workspaces, and of what was moved aside from them, that hold just this line. */
    everywhere: (line: string) =>
      spawnSync("grep", ["-rlxF", "--exclude-dir=.git", "--", line, env.XDG_STATE_HOME], { encoding: "utf8" })
        .stdout.split("\n")
        .filter(Boolean),
    packets() {
      const dir = join(plan.dir, "analysis_results/handoff");
      return (existsSync(dir) ? readdirSync(dir) : [])
        .filter((name) => /Z-[^.]+\.json$/.test(name))
        .map((name) => ({
          ...JSON.parse(readFileSync(join(dir, name), "utf8")),
          accepted: existsSync(join(dir, name.replace(/json$/, "accepted.json"))),
        }));
    },
  };
}
