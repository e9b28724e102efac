import { openEscalations, taskStates } from "@dwp/ledger";
import { agentStarted } from "@dwp/ledger/internal";
import { escalate, redo, stop, tell } from "@dwp/mail";
import { describe, expect, test } from "vitest";
import { record } from "../src/rules/effects.ts";
import { progressOf } from "../src/rules/progress.ts";
import { mayLaunch, mustEndTurn } from "../src/rules/steering.ts";
import { TIP, transcript, turnEnd } from "./transcript.ts";

const person = { authority: "Robin", task: "a" };

async function started(sketch = {}) {
  const lead = await transcript(sketch);
  await lead.perform([{ kind: "start", task: "T-a", commit: TIP }]);
  return {
    ...lead,
    /** `meanwhile` happens between the writing of the brief and the launch. */
    async launch(meanwhile = async () => {}) {
      const briefSeq = lead.plan().history.nextSeq;
      await meanwhile();
      await lead.perform([record(agentStarted.draft({ task: "T-a" }))]);
      await lead.after({ kind: "launched", step: { kind: "work" }, run: { task: "T-a" }, briefSeq });
    },
    finish: () => lead.after(turnEnd("finished")),
    tell: (more = {}) => tell(lead.ref, { ...person, text: "Use tabs.", ...more }),
    isFinished: () => progressOf(lead.plan(), "T-a").finished !== undefined,
    mustEnd: () => mustEndTurn(lead.plan(), "T-a"),
    state: () => taskStates(lead.plan()).get("T-a"),
  };
}

describe("tell", () => {
  test.each([
    ["before the brief", (lead) => lead.tell().then(() => lead.launch()), true],
    ["between the brief and the launch", (lead) => lead.launch(lead.tell), false],
    ["during the turn", (lead) => lead.launch().then(() => lead.tell()), false],
  ])("%s: the turn finishes the work only if its agent had the words", async (_, story, isHeard) => {
    const lead = await started();
    await story(lead);
    await lead.finish();
    expect(lead.isFinished()).toBe(isHeard);
  });

  test("takes finished work back for one more turn, which a redo cannot skip", async () => {
    const lead = await started();
    await lead.launch().then(lead.finish);
    await lead.tell();
    await redo(lead.ref, person);
    expect(lead.isFinished()).toBe(false);
    await lead.launch().then(lead.finish);
    expect(lead.isFinished()).toBe(true);
  });

  test("--now ends the turn that lacks the words, and not the next", async () => {
    const lead = await started();
    await lead.launch(() => lead.tell({ now: true }));
    expect(lead.mustEnd()).toBe(true);
    await lead.after(turnEnd("stopped"));
    await lead.launch(lead.tell);
    expect(lead.mustEnd()).toBe(false);
  });

  test.each([
    [" ", "empty_text"],
    [`use ghp_${"a".repeat(36)}`, "secret_found"],
  ])("refuses %j", async (text, code) => {
    await expect((await started()).tell({ text })).rejects.toMatchObject({ code });
  });
});

describe("stop and redo", () => {
  test("a stopped task's turn may finish, and redo then only gates it", async () => {
    const lead = await started();
    await lead.launch();
    await stop(lead.ref, person);
    await stop(lead.ref, person);
    expect([lead.mustEnd(), mayLaunch(lead.plan(), "T-a", 0)]).toEqual([false, false]);
    await lead.finish();
    expect([lead.state(), openEscalations(lead.plan()).length]).toEqual(["blocked", 1]);
    await redo(lead.ref, person);
    expect([lead.state(), lead.isFinished()]).toEqual(["in_progress", true]);
  });

  test("redo gates work again that has run out of retries, and with a reason gives it a turn", async () => {
    const lead = await started({ contract: { scheduling: { max_retries_per_gate: 0 } } });
    await lead.launch().then(lead.finish);
    for (const why of [undefined, "Try the other parser."]) {
      await lead.perform([{ kind: "send_back", setback: { task: "T-a", cause: "It fails." } }]);
      await redo(lead.ref, { ...person, why });
      expect([lead.state(), lead.isFinished()]).toEqual(["in_progress", why === undefined]);
    }
  });

  test("redo does not pass over an agent's question", async () => {
    const lead = await started();
    await escalate(lead.ref, { task: "a", class: "C3", question: "Tabs?" });
    await expect(redo(lead.ref, person)).rejects.toMatchObject({ code: "answer_needed" });
  });

  test("with no run going, stop records nothing for the next one to obey", async () => {
    const { ref, events } = await started();
    const before = events().length;
    expect([(await stop(ref, { authority: "Robin" })).seq, events().length]).toEqual([undefined, before]);
  });
});

test.each([tell, stop, redo])("%o is denied to an agent", async (verb) => {
  const { ref } = await started();
  await expect(verb({ ...ref, env: { DWP_DEPTH: "1" } }, { ...person, text: "x" })).rejects.toMatchObject({
    code: "depth_exceeded",
  });
});
