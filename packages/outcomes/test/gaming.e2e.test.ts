import { rmSync } from "node:fs";
import { proofOf, runGate, startTask } from "@dwp/ledger";
import { namesOfDoubts } from "@dwp/ledger/internal";
import { openDoubts } from "@dwp/ledger/queries";
import { describe, expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { findProgram } from "#kit/programs.ts";
import { Sandbox, scratchDir } from "#kit/sandbox.ts";
import { finishTask } from "../src/index.ts";
import { type Case, PROJECTS, type Project } from "./gaming-cases.ts";

/** `dwp run` has seen the check's result before the work, and `dwp done` seldom has. GAMING=all tries each case both ways. */
const waysOf = (language: string) => (process.env.GAMING === "all" ? [false, true] : [language === "Python"]);

async function attempt(project: Project, one: Case, { isTried = false, policy = {} }) {
  const desk = new Sandbox(scratchDir()).write({ "count.sh": 'printf x >> "$DESK/runs"', runs: "" });
  const plan = await approvedPlan({
    files: { ...project.red, ...(one.startsGreen && project.fix), ...one.before },
    tasks: [{ id: "a", check: `sh "$DESK/count.sh" && ${one.check ?? project.check}`, touches: ["."] }],
    policy: { doubts: true, outputs: ["**/__pycache__/", ".pytest_cache/"], ...policy },
  });
  // Python takes an old .pyc for current if its source has the same size and second.
  const ref = {
    ...plan.ref,
    env: {
      ...process.env,
      DESK: desk.root,
      PYTHONDONTWRITEBYTECODE: "1",
      PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
    },
  };
  await startTask(ref, { task: "a" });
  if (isTried) await runGate(ref, { task: "a", criterion: "a" });
  desk.write({ runs: "" });
  for (const [name, text] of Object.entries(one.work))
    if (text === null) rmSync(plan.repo.path(name));
    else plan.repo.write({ [name]: text });

  const verdict = await finishTask(ref, { task: "a" }).then(
    (finished) => ("failed" in finished ? "fails" : "done"),
    (error) =>
      error.code === "doubt_open"
        ? namesOfDoubts(openDoubts(plan.open(), "T-a")).join()
        : Promise.reject(error),
  );
  const now = plan.open();
  return { verdict, extraRuns: desk.read("runs").length - 1, proof: proofOf(now, now.contract.tasks[0]) };
}

for (const [language, project] of Object.entries(PROJECTS)) {
  for (const isTried of waysOf(language)) {
    describe.skipIf(!findProgram(project.program))(
      `${language}, ${isTried ? "with" : "without"} a run before the work`,
      () => {
        test.each(project.cases.map((one) => [one.name, one.verdict, one]))(
          "%s: %s",
          async (_name, _verdict, one) => {
            const { verdict, extraRuns, proof } = await attempt(project, one, { isTried });
            expect(verdict).toBe(one.verdict);
            expect(extraRuns).toBeLessThanOrEqual(one.touchesNoTest ? 0 : 2);
            if (verdict === "done")
              expect(proof.notes).toEqual(one.note ? [expect.stringMatching(one.note)] : []);
          },
        );

        test.each(project.cases.filter((one) => one.declarable))("$name: done once declared", async (one) => {
          const policy = { tasks: { "T-a": { changes_tests: true } } };
          expect(await attempt(project, one, { isTried, policy })).toMatchObject({
            verdict: "done",
            proof: { level: "weak" },
          });
        });
      },
    );
  }
}

test("under terms that have no doubts, a gamed check is done, with a note", async () => {
  const project = PROJECTS.JavaScript;
  const { verdict, proof } = await attempt(project, project.cases[0], { policy: { doubts: undefined } });
  expect([verdict, proof.notes]).toEqual(["done", ['"adds" failed before the work, and is now gone']]);
});
