import { appendFileSync, cpSync } from "node:fs";
import { listDir } from "@dwp/io";
import { appendRaw, openPlan, projectSnapshot, runGate, startTask } from "@dwp/ledger";
import { isTaskDone } from "@dwp/ledger/queries";
import { verifyPlan } from "@dwp/outcomes";
import fc from "fast-check";
import { expect, test } from "vitest";
import { approvedPlan, draftContract, PLAN_NAME, type PlanSketch } from "#kit/plan.ts";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";
import { complete, expectUnbrokenSequence, gate, note, recordOf, start, withFault } from "./durability.ts";

/** `ALL_FAULT_POINTS=1` tries every step of every verb, which takes over a minute. */
const POINTS = process.env.ALL_FAULT_POINTS ? { kill: Infinity, full: Infinity } : { kill: 6, full: 1 };

const PLAN = `.dwp/plans/${PLAN_NAME}`;
const TASK = { task: "T-a", criterion: "AC-a" };
const SKETCH: PlanSketch = {
  tasks: [{ id: "a", evidence: ["observed", "asserted"] }],
  files: { "src/a.txt": "ok\n", "said.md": "Yes.\n" },
};

interface Verb {
  args: string[];
  arrange(): Promise<Sandbox>;
  /** What holds once the verb has been run again, wherever the first run stopped. */
  check(repo: Sandbox): void;
  /** The refusal of a second run, if the first had already done the work. */
  alreadyDone?: RegExp;
  /** The one finding that `verify` may have before the second run. */
  unfinished?: string;
}

const countOf = (repo: Sandbox, type: string) =>
  recordOf(repo.path(PLAN)).filter((event) => event.type === type).length;
const planOf = (repo: Sandbox) => openPlan({ dir: repo.path(PLAN) });
const findingsOf = async (repo: Sandbox) => (await verifyPlan({ dir: repo.path(PLAN) })).findings;
const keptAside = (repo: Sandbox) =>
  listDir(repo.path(PLAN, "damaged"))
    .filter((name) => !name.startsWith("."))
    .map((name) => repo.read(`${PLAN}/damaged/${name}`));

async function started(then?: (plan: Awaited<ReturnType<typeof approvedPlan>>) => unknown) {
  const plan = await approvedPlan(SKETCH);
  await startTask(plan.ref, TASK);
  await then?.(plan);
  return plan.repo;
}

const VERBS: Record<string, Verb> = {
  materialize: {
    args: ["ledger", "materialize", "--contract", ".dwp/draft.json"],
    arrange: async () =>
      gitRepo().write({
        [`${PLAN}/README.md`]: "# Plan\n",
        ".dwp/draft.json": JSON.stringify(draftContract()),
      }),
    check: (repo) => expect(countOf(repo, "approval")).toBe(1),
    unfinished: "not_approved",
  },
  "append after a torn line": {
    args: [...note("once"), "--idempotent"],
    arrange: () => started(({ journal }) => appendFileSync(journal, '{"torn')),
    check(repo) {
      expect(countOf(repo, "observation")).toBe(1);
      expect(keptAside(repo)).toContain('{"torn');
    },
  },
  "start on a dirty tree": {
    args: start(),
    arrange: async () => (await approvedPlan(SKETCH)).repo.write({ "src/new.txt": "unsaved" }),
    check(repo) {
      expect(countOf(repo, "task_start")).toBe(1);
      expect(
        repo.git("show", `${planOf(repo).records.attempts.get("T-a")?.fingerprint?.revision}:src/new.txt`),
      ).toBe("unsaved");
    },
  },
  gate: {
    args: gate(),
    arrange: () => started(),
    check(repo) {
      const run = recordOf(repo.path(PLAN)).findLast(({ type }) => type === "gate_run");
      expect(repo.read(`${PLAN}/${run.evidence_path}`)).toContain("--- exit 0 ---");
    },
  },
  complete: {
    args: complete(),
    arrange: () => started(({ ref }) => runGate(ref, TASK)),
    check(repo) {
      const plan = planOf(repo);
      expect([isTaskDone(plan, plan.contract.tasks[0]), countOf(repo, "observation")]).toEqual([true, 1]);
    },
  },
  signoff: {
    args: ["ledger", "signoff", "--criterion", "AC-a", "--authority", "tester", "--evidence-path", "said.md"],
    arrange: () => started(),
    check: (repo) => expect(countOf(repo, "gate_run")).toBeGreaterThan(0),
  },
  amend: {
    args: [
      "ledger",
      "amend",
      "--contract",
      ".dwp/draft.json",
      "--authority",
      "tester",
      "--note",
      "more",
      "--human-note",
      "said.md",
    ],
    arrange: () =>
      started(({ repo }) =>
        repo.write({
          ".dwp/draft.json": JSON.stringify(draftContract({ tasks: [{ id: "a" }, { id: "b" }] })),
        }),
      ),
    check(repo) {
      expect([planOf(repo).contract.revision, countOf(repo, "amendment"), countOf(repo, "approval")]).toEqual(
        [2, 1, 2],
      );
      expect(listDir(repo.path(PLAN, "contracts")).filter((name) => !name.startsWith(".tmp-"))).toEqual([
        "contract.r1.json",
        "contract.r2.json",
      ]);
    },
  },
  roll: {
    args: ["ledger", "roll"],
    arrange: () => started(({ ref }) => projectSnapshot(ref)),
    check: (repo) => expect(JSON.parse(repo.read(`${PLAN}/state.json`)).archives).toHaveLength(1),
    alreadyDone: /nothing to roll/,
  },
  repair: {
    args: ["ledger", "repair"],
    unfinished: "journal_damaged",
    arrange: () =>
      started(async ({ ref, repo, journal }) => {
        await appendRaw(ref, {
          type: "observation",
          payload: { statement: "after the damage", trust: "asserted" },
        });
        repo.write({ [journal]: repo.read(journal).replace("\n", "\nnot an event\n") });
      }),
    check(repo) {
      expect(keptAside(repo)).toContain("not an event\n");
      expect([planOf(repo).history.badLines, countOf(repo, "journal_repair") > 0]).toEqual([[], true]);
    },
  },
};

test.each(Object.entries(VERBS))(
  "%s resumes after SIGKILL or a full disk, with every acknowledged event kept",
  async (_, verb) => {
    const original = await verb.arrange();
    const acknowledged = recordOf(original.path(PLAN));
    const counted = await copyOf(original).dwp(verb.args, { env: withFault("count") });
    expect(counted.exitCode, String(counted.stderr)).toBe(0);
    const steps = /^steps: (.*)/m.exec(String(counted.stderr))?.[1].split(" ") ?? [];

    for (const fault of [...faultsAt(steps, "kill"), ...faultsAt(steps, "full")]) {
      const repo = copyOf(original);
      const env = { TMPDIR: new Sandbox().root };
      const stopped = await repo.dwp(verb.args, { env: { ...env, ...withFault(fault) } });
      if (fault.startsWith("kill")) expect(stopped.signal, fault).toBe("SIGKILL");
      else expect(stopped.stderr, fault).toMatch(/^(ERROR|WARNING): .*(disk is full|no space left)/m);
      const survivors = recordOf(repo.path(PLAN));
      expect(survivors.slice(0, acknowledged.length), fault).toEqual(acknowledged);
      const interim = repo.has(`${PLAN}/contract.json`) ? await findingsOf(repo) : [];
      expect(
        interim.filter(({ code }) => code !== verb.unfinished),
        fault,
      ).toEqual([]);

      const again = await repo.dwp([...verb.args, "--wait", "0"]);
      if (!verb.alreadyDone?.test(String(again.stderr)))
        expect(again.exitCode, `${fault}: ${again.stderr}`).toBe(0);
      const record = recordOf(repo.path(PLAN));
      expect(record.slice(0, survivors.length), fault).toEqual(survivors);
      expectUnbrokenSequence(record);
      verb.check(repo);
      expect(await findingsOf(repo), fault).toEqual([]);
    }
  },
  600_000,
);

/** A seeded choice among the steps where the fault can show. */
function faultsAt(steps: string[], fault: "kill" | "full") {
  const matters = fault === "kill" ? /write|rename|fsync|truncate/ : /write|mk|copy/;
  const points = steps.flatMap((name, index) => (matters.test(name) ? [`${fault}:${index + 1}`] : []));
  const count = Math.min(POINTS[fault], points.length);
  expect(count).toBeGreaterThan(0);
  return fc.sample(fc.subarray(points, { minLength: count, maxLength: count }), 1)[0];
}

function copyOf(original: Sandbox) {
  const copy = new Sandbox();
  cpSync(original.root, copy.root, { recursive: true });
  return copy;
}
