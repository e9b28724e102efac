import { caveatsOf, openEscalations } from "@dwp/ledger";
import { answer, escalate } from "@dwp/mail";
import { allow, proposeAllowance } from "@dwp/mail/internal";
import { describe, expect, test } from "vitest";
import { widen } from "../../authoring/src/internal.ts";
import { faultOfWork, namingLeftOut } from "../src/rules/faults.ts";
import { progressOf } from "../src/rules/progress.ts";
import { afterJudgements } from "../src/rules/questions.ts";
import { captured, TIP, transcript, turnEnd } from "./transcript.ts";

const edited = (...paths: string[]) => ({
  withheld: paths.map((path) => ({ path, cause: "scope", detail: "" })),
});
const person = { authority: "Robin" };

async function started(sketch = {}) {
  const lead = await transcript(sketch);
  await lead.perform([{ kind: "start", task: "T-a", commit: TIP }]);
  const finished = () => progressOf(lead.plan(), "T-a").finished;
  const judge = () => lead.perform(faultOfWork(lead.plan(), lead.task(), finished()) ?? []);
  return {
    ...lead,
    finished,
    judge,
    /** One turn, and the verdict on it. */
    async turn(capture) {
      await lead.after(turnEnd("finished", { captured: captured(capture) }));
      return judge();
    },
    questions: () => openEscalations(lead.plan()).map(({ question }) => question),
    allow: async (paths: string[], more = {}, ref = lead.ref) =>
      allow(ref, await proposeAllowance(ref, { task: "a", paths }), { ...person, ...more }),
  };
}

async function asked(paths = ["README.md"], sketch = {}) {
  const lead = await started(sketch);
  await lead.turn(edited(...paths));
  await lead.turn(edited(...paths));
  return lead;
}

describe("litter", () => {
  test("holds nothing up, and is named to the person, and to the agent when a gate fails", async () => {
    const lead = await started();
    expect(
      await lead.after(turnEnd("finished", { captured: captured({ setAside: ["notes.md"] }) })),
    ).toContain("say: set aside, as scratch, or new and outside its scope: notes.md");
    expect(await lead.judge()).toEqual([]);
    expect(namingLeftOut({ cause: "It fails." }, lead.finished()).cause).toMatch(/without them: notes.md/);
    const named = () => caveatsOf(lead.plan()).some(({ message }) => message.includes("notes.md"));
    expect(named()).toBe(true);
    await lead.turn({});
    expect(named()).toBe(false);
  });

  test("that the gate needed is taken in once it is allowed, with no turn", async () => {
    const lead = await started({ contract: { scheduling: { max_retries_per_gate: 0 } } });
    await lead.turn({ setAside: ["data/"] });
    await lead.perform([{ kind: "send_back", setback: { task: "T-a", cause: "It fails." } }]);
    expect(lead.questions()).toEqual([expect.stringContaining("dwp answer T-a --allow data/")]);
    await lead.allow(["data/x.json"]);
    expect([lead.questions(), await lead.judge()]).toEqual([[], ["capture_again"]]);
  });
});

describe("an edit outside the scope", () => {
  test("goes back once, and is then one question, with its command", async () => {
    const lead = await started();
    expect(await lead.turn(edited("README.md"))).toEqual([expect.stringMatching(/^send_back: .*README.md/)]);
    expect(await lead.turn(edited("README.md"))).toEqual([expect.stringMatching(/^ask: C1 .*README.md/)]);
    expect(lead.questions()).toEqual([expect.stringContaining("dwp answer T-a --allow README.md\n")]);
  });

  test.each(["yes", " OK, go ahead! "])("is not allowed by %j, which gives the command", async (text) => {
    const lead = await asked();
    await expect(answer(lead.ref, { ...person, text })).rejects.toMatchObject({
      code: "answer_widens_nothing",
      next: expect.stringContaining("--allow README.md"),
    });
    expect(lead.questions()).toHaveLength(1);
  });

  test("is not allowed by any words", async () => {
    const lead = await asked();
    await answer(lead.ref, { ...person, text: "Yes, change README.md." });
    expect(await lead.turn(edited("README.md"))).toEqual([expect.stringMatching(/^ask: /)]);
  });

  test("once allowed is judged again with no turn, unless words come with it", async () => {
    const [plain, worded] = [await asked(), await asked()];
    await plain.allow(["./README.md"]);
    expect([plain.questions(), await plain.judge()]).toEqual([[], ["capture_again"]]);
    await worded.allow(["README.md"], { text: "But keep it short." });
    expect([worded.questions(), worded.finished()]).toEqual([[], undefined]);
  });

  test("that is allowed in part is asked about again, for the rest", async () => {
    const lead = await asked(["README.md", "LICENSE"]);
    await lead.allow(["README.md"]);
    await lead.judge();
    expect(lead.questions()).toEqual([expect.stringContaining("dwp answer T-a --allow LICENSE\n")]);
  });

  test("that any amendment allows needs no answer", async () => {
    const lead = await asked();
    expect(afterJudgements(lead.plan())).toEqual([]);

    await widen(lead.ref, await proposeAllowance(lead.ref, { task: "a", paths: ["README.md"] }), person);
    expect(await lead.perform(afterJudgements(lead.plan()))).toEqual(["withdraw"]);
    expect(await lead.judge()).toEqual(["capture_again"]);
  });

  test("that its agent asked about first gets a turn once it is allowed", async () => {
    const lead = await started();
    await escalate(lead.ref, { task: "a", class: "C1", question: "May I change README.md?" });
    await lead.after(turnEnd("finished", { captured: captured(edited("README.md")) }));
    expect(await lead.allow(["README.md"])).toMatchObject({ isJudgedAgain: false });
    expect([lead.questions(), lead.finished()]).toEqual([[], undefined]);
  });

  test("with a name that reads as a glob is offered as that file alone", async () => {
    const lead = await asked(["*"]);
    expect(lead.questions()[0]).toContain("--allow '\\*'");
    await lead.allow(["\\*"]);
    expect(await lead.turn(edited("*", "LICENSE"))).toEqual([expect.stringMatching(/changed: LICENSE$/)]);
  });
});

describe("--allow", () => {
  test("is denied to an agent", async () => {
    const lead = await asked();
    const ref = { ...lead.ref, env: { DWP_DEPTH: "1" } };
    await expect(lead.allow(["README.md"], {}, ref)).rejects.toMatchObject({ code: "depth_exceeded" });
  });

  test("refuses what is protected, outside the repository, dwp's own, or beside the point", async () => {
    const lead = await asked(["README.md", "tests/a.py"], { policy: { protect: ["tests"] } });
    expect(lead.questions()[0]).toContain("The plan protects tests/a.py");
    for (const paths of [
      ["tests/a.py"],
      ["README.md", "../x"],
      ["README.md", ".dwp/plans"],
      ["REDME.md"],
      [" "],
    ])
      await expect(lead.allow(paths)).rejects.toMatchObject({ code: "path_not_allowable" });
    await expect(lead.allow(["README.md"], { text: "tests/a.py" })).rejects.toThrow("its own --allow");
    expect(lead.plan().contract.revision).toBe(1);
  });

  test("of a folder leaves a protected file in it protected", async () => {
    const lead = await asked(["docs/keep.md"], { policy: { protect: ["docs/keep.md"] } });
    await lead.allow(["docs"]);
    expect(await lead.judge()).toEqual([expect.stringMatching(/^ask: .*docs\/keep.md/)]);
  });
});
