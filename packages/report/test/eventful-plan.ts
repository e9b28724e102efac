import { acceptPacket, writePacket } from "@dwp/handoff";
import { amend, appendRaw, completeTask, runGate, signOff, startTask } from "@dwp/ledger";
import { answer, decide, escalate } from "@dwp/mail";
import { parseDocument } from "@dwp/wire";
import { approvedPlan, draftContract } from "#kit/plan.ts";

/** What a page, a Markdown table, a pull request and a terminal would each act on. */
export const HOSTILE =
  '"></title></svg><img src=x onerror=alert(1)><script>alert(1)</script> a|b `c` [d](e) @team \u001b[2J\u009b31m\u202e\n# f';

/**
 * A plan with one of everything that a report shows: `T-a` is done after a failure, `T-b` was handed off and is
 * blocked, and `T-c` is signed off. `say` supplies each text that a user can write.
 */
export async function eventfulPlan(say = (words: string) => words) {
  const draft = draftContract({
    tasks: [
      { id: "a", check: "cat said.txt src/a.txt" },
      { id: "b", after: ["a"] },
      { id: "c", after: ["a"], evidence: ["asserted"] },
    ],
  });
  draft.outcome.statement = say("Sell things");
  for (const task of draft.tasks) task.title = say(task.title);
  for (const criterion of draft.acceptance.criteria) criterion.statement = say(criterion.statement);
  draft.resource_envelope.limits.push(
    { id: "spend", limit: 20, unit: "USD", enforcement: "advisory" },
    { id: "dust", limit: 1e-7, unit: say("g"), enforcement: "advisory" },
  );
  const plan = await approvedPlan({ contract: draft, files: { "said.txt": `${say("log line")}\n` } });
  const { ref, repo } = plan;

  await startTask(ref, { task: "T-a" });
  await runGate(ref, { task: "T-a", criterion: "AC-a" });
  repo.write({ "src/a.txt": "ok" });
  await runGate(ref, { task: "T-a", criterion: "AC-a" });
  await completeTask(ref, { task: "T-a" });

  const revised = { ...draft, revision: 2, parent_contract_id: plan.open().contractId };
  revised.acceptance.criteria[1].statement = say("Part b is quick.");
  const authority = say("Ann").slice(0, 100);
  await amend(ref, {
    draft: parseDocument(JSON.stringify(revised), "draft"),
    reason: say("Too slow"),
    authority,
  });

  await startTask(ref, { task: "T-c" });
  repo.write({ [`${plan.dir}/analysis_results/read.txt`]: say("I read it") });
  await signOff(ref, { criterion: "AC-c", evidencePath: "analysis_results/read.txt", authority });
  await completeTask(ref, { task: "T-c" });

  await startTask(ref, { task: "T-b" });
  const lists = {
    done: [say("the parser")],
    not_verified: [say("the printer")],
    next: [say("rerun the gate")],
  };
  const intent = { task: "T-b", reason: "context_pressure", from: { pane: "ada" }, ...lists };
  const { path: packet } = await writePacket(ref, { intent, cwd: repo.root });
  await acceptPacket(ref, { cwd: repo.root, successor: "bo" });

  const [choice, reason, undo] = ["Use tabs", "The rest does", "Reformat"].map(say);
  await decide(ref, { task: "T-b", options: [choice, say("Use spaces")], choice, reason, undo });
  const { seq } = await escalate(ref, { task: "T-b", class: "C3", question: say("Which currency?") });
  await answer(ref, { seq, text: say("Euros"), authority, relayedBy: "bot" });
  await escalate(ref, { task: "T-b", class: "C1", question: say("May I publish?") });
  const sample = { source: "a guess", value: 3.5, unit: "USD", limit_id: "spend", trust: "asserted" };
  await appendRaw(ref, { type: "resource_sample", payload: sample });
  return { ...plan, packet };
}
