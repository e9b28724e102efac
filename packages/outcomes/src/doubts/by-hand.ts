/* With no lead, `dwp done` itself sends a doubt back once, and then asks the person. */
import type { Task } from "@dwp/contract";
import {
  type Completed,
  type CompleteRequest,
  completeTask,
  openEscalations,
  openPlan,
  type PlanRef,
} from "@dwp/ledger";
import {
  DOUBT_TOPIC,
  doubtQuestion,
  raise,
  resolutionOf,
  type Transaction,
  transact,
} from "@dwp/ledger/internal";
import { findTask, openDoubts, scrutinyOf } from "@dwp/ledger/queries";
import { denied, isRefusal, orThrow, type Refusal } from "@dwp/wire";
import { examineWork } from "./examine.ts";

/** `completeTask`, once the work has been examined. */
export async function completeExamined(ref: PlanRef, request: CompleteRequest): Promise<Completed> {
  await examineWork(ref, request);
  const plan = openPlan(ref);
  const task = orThrow(findTask(plan, request.task));
  const wasAsked = openEscalations(plan).some(
    (asked) => asked.task === task.id && asked.topic === DOUBT_TOPIC,
  );
  if (wasAsked) await transact(ref, {}, (writing) => withdrawOutdated(writing, task));
  try {
    const completed = await completeTask(ref, request);
    for (const note of completed.alreadyDone ? [] : (scrutinyOf(plan, task.id)?.latest.notes ?? []))
      ref.warn?.(note);
    return completed;
  } catch (error) {
    if (!isRefusal(error, "doubt_open")) throw error;
    throw (await transact(ref, {}, (writing) => askIfStanding(writing, task))) ?? error;
  }
}

function questionAbout({ plan }: Transaction, task: Task): string {
  return doubtQuestion(openDoubts(plan, task.id), "The work is in the checkout.");
}

function withdrawOutdated(writing: Transaction, task: Task): void {
  const question = questionAbout(writing, task);
  for (const asked of openEscalations(writing.plan))
    if (asked.task === task.id && asked.topic === DOUBT_TOPIC && asked.question !== question)
      writing.append(resolutionOf(asked, "The work has changed, and the question no longer arises."));
}

function askIfStanding(writing: Transaction, task: Task): Refusal | undefined {
  const told = scrutinyOf(writing.plan, task.id)?.raisedBefore ?? [];
  if (openDoubts(writing.plan, task.id).some(({ name }) => !told.includes(name))) return undefined;
  const question = questionAbout(writing, task);
  const { seq } = raise(writing, { task: task.id, class: "C4", topic: DOUBT_TOPIC, question });
  return denied(
    "doubt_open",
    `${task.id} is not done, and waits for a person. ${question}`,
    `A person answers: dwp answer --seq ${seq} yes, and then: dwp done ${task.id}`,
  );
}
