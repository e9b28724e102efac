import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { swarmPlan } from "#kit/swarm.ts";
import { atTerminal, HAS_TERMINAL } from "./terminal.ts";

const SIGNED = { check: "It reads well.", evidence: ["asserted"], control: null };

test.runIf(HAS_TERMINAL)(
  "at a terminal, answer signs off after the diff, allows a path and resumes a task",
  async () => {
    const plan = await swarmPlan({
      files: { "README.md": "old\n" },
      tasks: [
        { id: "a", ...SIGNED },
        { id: "b", parallel: true },
        { id: "c", parallel: true },
      ],
      agents: {
        ada: "solve; if [ $name = b ]; then echo new > README.md; else printf 'red \\033[31m\\n' >> src/$name.txt; fi",
      },
    });
    await plan.dwp(["stop", "c"]);
    expect((await plan.run(["--stay"])).exitCode).toBe(6);
    const walk = (replies: string[]) =>
      atTerminal(plan.repo, ["answer", "--by", "Robin"], replies, { env: { ...plan.env, NO_COLOR: "1" } });

    const before = plan.events().length;
    expect((await walk(["n", "", "no"])).stdout).toContain("3 left open");
    expect(plan.events()).toHaveLength(before);

    const { stdout } = await walk(["y", "y", "y"]);
    expect(stdout).toMatch(/\+ok.*AC-a: Part a works.*Sign it off as Robin\?/s);
    expect(stdout).not.toContain("\u001b[31m");
    const signoff = plan.events().find(({ type, trust }) => type === "gate_run" && trust === "asserted");
    expect(readFileSync(join(plan.dir, signoff.evidence_path), "utf8")).toContain("+++ b/src/a.txt");
    expect((await plan.run(["--stay"])).exitCode).toBe(0);
    expect(
      plan
        .turns()
        .map((line) => line.split(" ")[0])
        .sort(),
    ).toEqual(["T-a.1", "T-b.1", "T-b.2", "T-c.1"]);
  },
);

test.runIf(HAS_TERMINAL)(
  "by hand it offers the sign-off too, but not to an agent, nor for a yes with a but",
  async () => {
    const { repo } = await approvedPlan({ tasks: [{ id: "a", ...SIGNED }] });
    await repo.dwp(["start", "a"]);
    repo.write({ "src/a.txt": "prose\n" });
    await atTerminal(repo, ["answer"], ["y"], { env: { DWP_DEPTH: "1" } });
    await atTerminal(repo, ["answer"], ["yes, but shorter"]);
    expect((await repo.dwp(["done", "a"])).exitCode).toBe(4);
    expect((await atTerminal(repo, ["answer"], ["y"])).stdout).toContain("+prose");
    expect((await repo.dwp(["done", "a"])).exitCode).toBe(0);
  },
);
