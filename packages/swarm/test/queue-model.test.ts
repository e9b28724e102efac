/* The real rules and the real queue, in a world where a commit is the list of the work that it holds. */
import { allAbilities } from "@dwp/abilities";
import { Refusal } from "@dwp/wire";
import fc from "fast-check";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { Sandbox } from "#kit/sandbox.ts";
import { readPlan } from "../src/context.ts";
import { nextMove } from "../src/rules/moves.ts";
import { progressFold } from "../src/rules/progress.ts";
import { react } from "../src/rules/react.ts";
import { MergeQueue } from "../src/state/merge-queue.ts";

const NAMES = ["a", "b", "c", "d", "e", "f"];
const IDS = NAMES.map((name) => `T-${name}`);
const account = { account: { name: "ada", kind: "command" }, capacity: { verdict: "ok" }, leases: 0 };

/** Only a task's first turn has faults: it may fail its check, fail everybody's, clash with a partner, or conflict with one. */
const faults = fc.record({
  bad: fc.subarray(IDS, { maxLength: 2 }),
  poison: fc.subarray(IDS, { maxLength: 1 }),
  clash: fc.shuffledSubarray(IDS, { minLength: 2, maxLength: 2 }),
  conflict: fc.shuffledSubarray(IDS, { minLength: 2, maxLength: 2 }),
});

function simulate(real, { bad, poison, clash, conflict }, checks, random) {
  const progress = progressFold.initial();
  const attempts = new Map();
  const world = {
    tip: "base",
    contractId: "1",
    turns: new Map(),
    gated: new Set(),
    blamed: [],
    mostGates: 0,
  };
  const stateOf = (fold) => (fold === progressFold ? progress : real.history.stateOf(fold));
  const history = Object.create(real.history, { stateOf: { value: stateOf } });
  const planNow = () => ({
    ...real,
    history,
    contractId: world.contractId,
    records: { ...real.records, attempts },
  });
  const note = (task, facts) => progress.tasks.set(task, { limited: new Set(), wasTried: true, ...facts });
  const holds = (commit, task) => commit.split(" ").includes(`${task}.1`);
  const meets = (pair, commit, task) => pair.includes(task) && pair.every((one) => holds(commit, one));
  const fails = (commit, task) =>
    (bad.includes(task) && holds(commit, task)) ||
    poison.some((one) => holds(commit, one)) ||
    meets(clash, commit, task);
  let [queue, steps] = [new MergeQueue({ release() {} }), new Map()];
  const tell = (happening) =>
    react({ plan: planNow(), tip: world.tip, queue: queue.entries, env: {} }, happening);

  const performers = {
    open_lane({ step: { task } }) {
      world.turns.set(task.id, (world.turns.get(task.id) ?? 0) + 1);
      const id = `${task.id}.${world.turns.get(task.id)}`;
      attempts.set(task.id, { ours: true, startSeq: 1, handoffSeq: 0 });
      note(task.id, { finished: { task: task.id, id, commit: id, ending: "finished" } });
    },
    merge({ task, turn, onto }) {
      const work = { task, turn, onto, contractId: world.contractId };
      const commit = onto.includes(turn.id) ? onto : `${onto} ${turn.id}`;
      const refusal = new Refusal({ code: "merge_conflict", message: onto, next: "" });
      return tell(
        meets(conflict, commit, task.id)
          ? { kind: "work_refused", work, refusal }
          : { kind: "merged", candidate: { ...work, commit, files: [] } },
      );
    },
    enqueue: ({ entry }) => queue.put(entry),
    gate({ candidate, failures }) {
      const { task, commit, onto } = candidate;
      if (queue.signalOf(task.id).aborted && random(2) === 0) return [];
      const isUnlucky = failures.length === 0 && random(8) === 0;
      const criterion = task.gate_intent[0].criterion;
      const failed = (fails(commit, task.id) || isUnlucky) && {
        kind: "gate",
        task: task.id,
        criterion,
        exitCode: 1,
        tail: onto,
      };
      if (!failed) world.gated.add(`${task.id} ${commit}`);
      return tell({
        kind: "gate_ended",
        candidate,
        failed: failed || undefined,
        hadCompany: failures.length === 0,
        failures,
      });
    },
    land({ candidate }) {
      expect([candidate.onto, world.gated.has(`${candidate.task.id} ${candidate.commit}`)]).toEqual([
        world.tip,
        true,
      ]);
      world.tip = candidate.commit;
      return [{ kind: "complete", task: candidate.task }];
    },
    complete({ task: { id, gate_intent } }) {
      attempts.set(id, {
        ...attempts.get(id),
        done: { seq: 2, criteria: gate_intent.map(({ criterion }) => criterion) },
      });
      note(id, {});
    },
    send_back({ setback: { task } }) {
      const commit = `${world.tip} ${task}.${world.turns.get(task)}`;
      expect(fails(commit, task) || meets(conflict, commit, task), `${task} is blamed on ${world.tip}`).toBe(
        true,
      );
      world.blamed.push(task);
      note(task, {});
    },
    rerun() {
      world.rerunAt = { commit: world.tip, contractId: world.contractId };
    },
  };

  for (const id of IDS) note(id, {});
  for (let tick = 0; tick < 5000; tick++) {
    const [plan, running] = [planNow(), [...steps.keys()]];
    const { tip, rerunAt } = world;
    const move = nextMove({
      ...{
        plan,
        tip,
        running,
        rerunAt,
        checks,
        lanes: 6,
        holds: new Map(),
        standbys: [],
        now: 0,
        horizonMs: 0,
      },
      queue: queue.prune({ plan, tip, running }),
      staff: { accounts: [account], drained: new Set() },
      abilities: allAbilities({}),
    });
    if (move.kind === "finish") return world;
    expect(move.kind).toMatch(/begin|wait/);
    if (move.kind === "begin") steps.set(move.step, tell({ kind: "step_begun", step: move.step }));
    world.mostGates = Math.max(
      world.mostGates,
      [...steps.values()].filter(([next]) => next?.kind === "gate").length,
    );
    if (move.kind === "begin" && random(2) === 0) continue;

    const [step, effects] = [...steps][random(steps.size)];
    const [effect, ...rest] = effects;
    if (effect) steps.set(step, [...(performers[effect.kind]?.(effect) ?? []), ...rest]);
    else steps.delete(step);
    if (random(80) === 0) [queue, steps] = [new MergeQueue({ release() {} }), new Map()];
    if (random(150) === 0) world.contractId += "1";
  }
  throw new Error("the run never ends");
}

test("through failures, conflicts, amendments and takeovers, only gated commits land and only the guilty are blamed", async () => {
  const { ref } = await approvedPlan({ tasks: NAMES.map((id) => ({ id, parallel: true })) }, new Sandbox());
  const real = readPlan(ref);
  let mostGates = 0;
  const property = fc.property(
    faults,
    fc.integer({ min: 1, max: 4 }),
    fc.integer({ min: 1, max: 2 ** 30 }),
    (given, checks, seed) => {
      const random = (below) => {
        seed = (seed * 48271) % 2147483647;
        return seed % below;
      };
      const world = simulate(real, given, checks, random);
      const merged = world.tip.split(" ").slice(1);
      expect(merged.map((id) => id.slice(0, 3)).sort()).toEqual(IDS);
      expect(given.clash.every((id) => merged.includes(`${id}.1`))).toBe(false);
      expect(new Set(world.blamed).size).toBe(world.blamed.length);
      mostGates = Math.max(mostGates, world.mostGates);
    },
  );
  fc.assert(property, { seed: 16, numRuns: 80 });
  expect(mostGates).toBeGreaterThan(2);
});
