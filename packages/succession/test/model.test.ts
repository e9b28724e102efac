import { Refusal } from "@dwp/wire";
import { validate } from "@dwp/wire/schema";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fence } from "../src/fence.ts";
import { decideLead } from "../src/rules/transitions.ts";
import { type LeadEntry, leadEntrySchema } from "../src/v1.ts";

// Four agents share a compare-and-swap store. A request is decided and swapped in separate steps, so that others
// can come between them; notices arrive late, twice or never; and agents act on whatever they last heard.

const NAMES = ["a", "b", "c", "d"];
const name = fc.constantFrom(...NAMES);
const request = fc.oneof(
  fc.record({ verb: fc.constant("claim"), succession: fc.shuffledSubarray(NAMES, { maxLength: 2 }) }),
  fc.record({ verb: fc.constant("handover"), to: name }),
  fc.record({ verb: fc.constant("takeover"), reason: fc.constantFrom(undefined, "silent") }),
  fc.record({ verb: fc.constantFrom("release", "resume", "join", "leave") }),
);
const step = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({ do: fc.constant("decide"), who: name, request, atOnce: fc.boolean() }),
  },
  { weight: 4, arbitrary: fc.record({ do: fc.constantFrom("swap", "write"), who: name }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant("hear"), who: name, notice: fc.nat() }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constantFrom("crash", "pause", "wake", "wake"), who: name }) },
);

function simulate(steps, tally) {
  const agents = new Map(NAMES.map((who) => [who, { isUp: true, epoch: undefined, pending: undefined }]));
  const history = [];
  const leadOfEpoch = new Map();
  let stored: LeadEntry | undefined;

  const swap = (who, agent) => {
    const { seen, next, wasLeadUp } = agent.pending ?? {};
    agent.pending = undefined;
    if (!next) return;
    if (seen !== stored) return tally("lost race");
    const { lead, epoch } = next.record;
    expect(validate(leadEntrySchema, next).ok).toBe(true);
    expect(leadOfEpoch.has(epoch) ? leadOfEpoch.get(epoch) : lead, `the one lead of epoch ${epoch}`).toBe(
      lead,
    );
    expect(epoch).toBeGreaterThanOrEqual(stored?.record.epoch ?? 1);
    const isDeposing = stored?.record.lead && stored.record.lead !== who && stored.record.lead !== lead;
    expect(Boolean(isDeposing && wasLeadUp), "a live lead was deposed").toBe(false);
    leadOfEpoch.set(epoch, lead);
    history.push(next.record);
    stored = next;
    if (lead === who) agent.epoch = epoch;
    tally(next.via);
  };

  for (const [index, { do: action, who, request, atOnce, notice }] of steps.entries()) {
    const agent = agents.get(who);
    if (action === "crash") Object.assign(agent, { epoch: undefined, pending: undefined });
    if (["crash", "pause", "wake"].includes(action)) agent.isUp = action === "wake";
    if (!agent.isUp) continue;

    if (action === "decide") {
      const liveness = new Map([...agents].map(([other, { isUp }]) => [other, isUp ? "alive" : "gone"]));
      const situation = {
        plan: "p",
        caller: who,
        isProcess: true,
        nowMs: index,
        id: `${index}`,
      };
      const next = decideLead(stored, request, { ...situation, liveness, timedOutAsks: 0 });
      const wasLeadUp = agents.get(stored?.record.lead)?.isUp;
      if (!(next instanceof Refusal)) agent.pending = { seen: stored, next, wasLeadUp };
    }
    if (action === "swap" || atOnce) swap(who, agent);
    if (action === "hear" && history.length > 0) agent.epoch = history[notice % history.length].epoch;
    if (action === "write" && agent.epoch !== undefined) {
      const newest = Math.max(...leadOfEpoch.keys());
      const isAccepted = fence(stored?.record, { name: who, epoch: agent.epoch }) === undefined;
      expect(isAccepted).toBe(agent.epoch === newest && leadOfEpoch.get(newest) === who);
      tally(
        isAccepted
          ? "accepted write"
          : leadOfEpoch.get(agent.epoch) === who
            ? "old lead's write"
            : "other write",
      );
    }
  }
}

test("no schedule gives an epoch two leads, or accepts an old lead's write", () => {
  const seen = new Map();
  const tally = (event) => void seen.set(event, (seen.get(event) ?? 0) + 1);
  fc.assert(
    fc.property(fc.array(step, { minLength: 100, maxLength: 200 }), (steps) => simulate(steps, tally)),
    { numRuns: 200 },
  );
  for (const event of [
    "claim",
    "handover",
    "takeover",
    "release",
    "lost race",
    "accepted write",
    "old lead's write",
  ]) {
    expect(seen.get(event), `schedules with: ${event}`).toBeGreaterThan(20);
  }
});
