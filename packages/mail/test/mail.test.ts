import { caveatsOf, openEscalations, taskStates } from "@dwp/ledger";
import { acquireLead, openStore } from "@dwp/succession/internal";
import { describe, expect, onTestFinished, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { answer, ask, decide, escalate, notify, readInbox, reply } from "../src/index.ts";

const SECRET = `ghp_${"a".repeat(36)}`;
const QUESTION = { class: "C3", question: "Tabs or spaces?" };

async function team() {
  const plan = await approvedPlan({ tasks: [{ id: "a" }, { id: "b" }] });
  const lane = (task: string) => ({
    ...plan.ref,
    env: { ...process.env, DWP_DEPTH: "1", DWP_PLAN: plan.dir, DWP_TASK: task },
  });
  return { ...plan, a: lane("T-a"), b: lane("T-b") };
}

describe("escalation", () => {
  test("by hand it is recorded at once, blocks its own task only, and is asked once", async () => {
    const { ref, open } = await team();
    const first = await escalate(ref, { ...QUESTION, task: "a" });
    expect(await escalate(ref, { ...QUESTION, task: "T-a" })).toMatchObject({
      outcome: "already_open",
      seq: first.seq,
    });
    expect([...taskStates(open()).values()]).toEqual(["blocked", "ready"]);
  });

  test.each([undefined, "C8", ""])("the class %j is no class", async (name) => {
    await expect(escalate((await team()).ref, { ...QUESTION, class: name })).rejects.toMatchObject({
      code: "no_class",
    });
  });

  test("from a lane it waits, with no lead running, until one reads its mail", async () => {
    const { ref, a, b, open, events } = await team();
    expect(await escalate(a, QUESTION)).toMatchObject({ outcome: "sent", task: "T-a" });
    await notify(b, { to: "lead", text: "blocked C1 may I deploy?" });
    await decide(a, { options: ["x"], choice: "y", reason: "shorter", undo: "rename it" });
    expect(openEscalations(open())).toEqual([]);

    expect(await readInbox(ref)).toHaveLength(3);
    expect(openEscalations(open())).toMatchObject([
      { task: "T-a", ...QUESTION },
      { task: "T-b", class: "C1", question: "may I deploy?" },
    ]);
    expect(events().at(-1)).toMatchObject({
      actor: { identity: "T-a" },
      statement: expect.stringContaining("rename it"),
    });
    expect(await readInbox(ref)).toEqual([]);
  });

  test("an answer is kept word for word, a relayed one says so, and a lane can give none", async () => {
    const { ref, a, open } = await team();
    await escalate(ref, { ...QUESTION, task: "a" });
    await escalate(ref, { ...QUESTION, task: "b" });
    const words = { text: "  Spaces.\nAlways. ", authority: "Zoë", confirmed: true };
    await expect(answer(ref, words)).rejects.toMatchObject({ code: "which_escalation" });
    await expect(answer(a, { ...words, task: "a" })).rejects.toMatchObject({ code: "depth_exceeded" });

    await answer(ref, { ...words, task: "a" });
    await answer(ref, { ...words, relayedBy: "ada" });
    expect([...open().records.escalations.values()].map((asked) => asked.answer.text)).toEqual([
      words.text,
      words.text,
    ]);
    expect(caveatsOf(open()).filter(({ task }) => task)).toMatchObject([
      { task: "T-b", message: expect.stringContaining("relayed by ada") },
    ]);
  });

  test("a secret is refused while its sender can still hear of it", async () => {
    const { a } = await team();
    await expect(escalate(a, { class: "C1", question: SECRET })).rejects.toMatchObject({
      code: "secret_found",
    });
    await expect(ask(a, { to: "b", text: SECRET })).rejects.toMatchObject({ code: "secret_found" });
  });
});

describe("messages", () => {
  test("a lane speaks the fixed vocabulary to the lead, and its word closes nothing", async () => {
    const { ref, a, events } = await team();
    const before = events();
    await expect(notify(a, { to: "lead", text: "all good" })).rejects.toMatchObject({
      code: "not_in_vocabulary",
    });
    const { id } = await notify(a, { to: "lead", text: "done" });
    await expect(reply(ref, { id, text: "thanks" })).rejects.toMatchObject({ code: "no_such_ask" });
    expect(await readInbox(ref)).toMatchObject([
      { kind: "notice", from: "T-a", text: "done\ncapacity=unknown" },
    ]);
    expect(events()).toEqual(before);
  });

  test("at most four asks are open, and a reply frees one", async () => {
    const { a, b } = await team();
    for (const text of "1234") await ask(a, { to: "b", text });
    await expect(ask(a, { to: "lead", text: "5" })).rejects.toMatchObject({ code: "too_many_asks" });

    const [first] = await readInbox(b);
    await reply(b, { id: first.id, text: "one" });
    expect(await readInbox(b)).toHaveLength(3);
    expect(await readInbox(a)).toMatchObject([{ kind: "reply", in_reply_to: first.id }]);
    await ask(a, { to: "b", text: "5" });
  });

  test("mail to the lead goes to whoever leads when it is read", async () => {
    const { ref, a, dir } = await team();
    const store = await openStore(dir, { env: process.env });
    const first = await acquireLead(store, { name: "ada" });
    await notify(a, { to: "ada", text: "plan ready" });
    expect(await readInbox({ ...ref, caller: { name: "bob" } })).toEqual([]);
    await first.close();
    const second = await acquireLead(store, { name: "bob" });
    onTestFinished(() => second.close());
    expect(await readInbox({ ...ref, caller: second.caller })).toMatchObject([{ to: "lead", from: "T-a" }]);
  });

  test("an unknown recipient is refused, with the known ones", async () => {
    await expect(ask((await team()).a, { to: "nobody", text: "?" })).rejects.toMatchObject({
      next: expect.stringContaining("lead, T-a, T-b"),
    });
  });
});

test("a message whose body does not fit its kind is given as text, and holds up no other", async () => {
  const { ref, dir, a, open } = await team();
  const store = await openStore(dir, { env: {} });
  const damaged = [
    ["escalation", { task: "T-b", class: "C9", question: "?" }],
    ["decision", null],
    ["copy", { id: "../../x" }],
  ];
  for (const [kind, body] of damaged) await store.post({ from: "T-b", to: "lead", kind, body });
  await escalate(a, QUESTION);

  const letters = await readInbox(ref);
  expect(letters.map(({ text }) => text)).toEqual([
    ...damaged.map(([, body]) => JSON.stringify(body)),
    "blocked C3 Tabs or spaces?",
  ]);
  expect(openEscalations(open())).toMatchObject([{ task: "T-a", ...QUESTION }]);
});
