import { checkKey } from "@dwp/ledger/internal";
import { expect, test } from "vitest";
import { suiteFold, suiteStep } from "../src/rules/suite.ts";
import { transcript } from "./transcript.ts";

const NAMES = [..."abcdefgh"];

/** Each task has merged as the commit of its name. Follows the rule until it names a task or rests. */
async function trace(failuresAt, { tip = "h", open = [], after = {} } = {}) {
  const tasks = NAMES.map((id) => ({ id, after: after[id] }));
  const real = (await transcript({ tasks, policy: { suite: ["make test"] } })).plan();
  const done = NAMES.filter((name) => !open.includes(name));
  const stops = NAMES.slice(0, NAMES.indexOf(tip) + 1 || undefined).map((commit) => ({
    commit,
    task: `T-${commit}`,
  }));
  const state = { runs: new Map(), stops };
  const stateOf = (fold) => (fold === suiteFold ? state : real.history.stateOf(fold));
  const attempts = new Map(
    done.map((name) => [`T-${name}`, { ours: true, done: { seq: 2, criteria: [`AC-${name}`] } }]),
  );
  const history = Object.create(real.history, { stateOf: { value: stateOf } });
  const plan = { ...real, history, records: { ...real.records, base: "0", attempts } };
  const steps = [];
  for (;;) {
    const step = suiteStep({ plan, tip });
    if (step?.kind !== "suite") return [...steps, step?.task.id ?? "nobody"].join(" ");
    steps.push(step.commit);
    state.runs.set(`${step.commit} ${checkKey("make test")}`, { failures: failuresAt(step.commit) });
  }
}

const from = (first, failure) => (commit) => (commit >= first ? [failure] : []);
const both = (one, other) => (commit) => [...one(commit), ...other(commit)];

test.for([
  ["passes", () => [], {}, "0 h nobody"],
  ["has always failed", from("0", "old"), {}, "0 h nobody"],
  ["broke at a merge", from("c", "new"), {}, "0 h d b c T-c"],
  ["broke beside an old failure", both(from("0", "old"), from("f", "new")), {}, "0 h d f e T-f"],
  ["is being fixed", from("c", "new"), { open: ["c"] }, "0 h d b c nobody"],
  ["broke again meanwhile", both(from("c", "new"), from("h", "newer")), { open: ["c"] }, "0 h d b c f g T-h"],
  [
    "may be fixed by the task that comes next",
    from("g", "new"),
    { tip: "g", open: ["h"], after: { h: ["g"] } },
    "0 g c e f nobody",
  ],
  ["broke at the person's own commit", from("z", "new"), { tip: "z" }, "0 z d f g h nobody"],
])("a suite that %s", async ([, failuresAt, world, steps]) => {
  expect(await trace(failuresAt, world)).toBe(steps);
});
