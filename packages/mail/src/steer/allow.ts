/* The answer that widens a task's scope. Words never do. */
import { existsSync } from "node:fs";
import { isAbsolute, posix, relative, resolve } from "node:path";
import type { WideningProposal } from "@dwp/authoring/internal";
import { pathMatcher, surfacesOverlap } from "@dwp/io";
import { openEscalations, openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { resolutionOf, scopeOf, transact } from "@dwp/ledger/internal";
import { findTask } from "@dwp/ledger/queries";
import { AMEND_HINT, assertAccess } from "@dwp/ledger/rules";
import { isBlank, orThrow, Refusal, someOf } from "@dwp/wire";
import { type AnswerRequest, signatureOf } from "../escalation/answer.ts";
import { allowCommand, leftOutOf, mayBeAboutScope, SCOPE_TOPIC } from "../escalation/scope-question.ts";
import { assertSendable } from "../post/post.ts";
import { judgeAgain } from "./statements.ts";

export interface Allowance extends WideningProposal {
  readonly task: string;
  /** From the plan's root. */
  readonly paths: readonly string[];
}

export interface Allowed {
  /** The seqs of the questions that it answered. */
  readonly answered: readonly number[];
  /** Finished work that had been held up will be judged again as it is. */
  readonly isJudgedAgain: boolean;
}

/** What allowing these files, folders or globs would change. Reads only. */
export async function proposeAllowance(
  ref: PlanRef,
  request: { readonly task: string; readonly paths: readonly string[] },
): Promise<Allowance> {
  await assertAccess(ref, "person");
  const plan = openPlan(ref);
  const task = orThrow(findTask(plan, request.task));
  const leftOut = leftOutOf(plan, task.id);
  const paths = [...new Set(request.paths.map((path) => orThrow(allowablePath(plan, path, leftOut))))];
  const isAsked = openEscalations(plan).some((one) => one.task === task.id && one.topic === SCOPE_TOPIC);
  if (isAsked && !reaches(paths, leftOut)) {
    throw badPath(
      `${task.id} waits for ${someOf(leftOut)}, and ${someOf(paths)} covers none of that.`,
      allowCommand(task.id, leftOut),
    );
  }
  const { proposeWidening } = await import("@dwp/authoring/internal");
  return { ...(await proposeWidening(plan, task, paths)), task: task.id, paths };
}

/** Amends the plan and answers what the task had asked. With `text`, its agent gets those words and another turn. */
export async function allow(
  ref: PlanRef,
  allowance: Allowance,
  request: Omit<AnswerRequest, "text" | "task" | "seq"> & { readonly text?: string },
): Promise<Allowed> {
  const { task, paths, reason } = allowance;
  const { text, authority, confirmed } = request;
  if (text !== undefined) {
    assertSendable({ answer: text });
    orThrow(secondPathRefusal(openPlan(ref), allowance, text));
  }
  const { widen } = await import("@dwp/authoring/internal");
  await widen(ref, allowance, { authority, confirmed });
  return transact(ref, { access: "person" }, ({ plan, append }) => {
    const signature = signatureOf(request);
    const asked = openEscalations(plan).filter((one) => one.task === task && mayBeAboutScope(one));
    const words = [`${reason}.`, text].filter(Boolean).join("\n");
    for (const escalation of asked) append(resolutionOf(escalation, words, signature));
    const isJudgedAgain =
      text === undefined && asked.every(({ topic }) => topic) && reaches(paths, leftOutOf(plan, task));
    if (isJudgedAgain) append({ ...judgeAgain.draft({ task }), actor: signature.actor });
    return { answered: asked.map(({ seq }) => seq), isJudgedAgain };
  });
}

/** What was left out may be a whole folder, of which the paths name a part. */
function reaches(paths: readonly string[], leftOut: readonly string[]): boolean {
  const folders = leftOut.filter((path) => path.endsWith("/"));
  return leftOut.some(pathMatcher(paths)) || surfacesOverlap(folders, paths);
}

/** `--allow a b`, or a glob that the shell has expanded, would make `b` the answer. */
function secondPathRefusal(plan: Plan, { task, paths }: Allowance, text: string): Refusal | undefined {
  const isPath = leftOutOf(plan, task).includes(text) || existsSync(resolve(plan.root, text));
  return isPath
    ? badPath(`${text} is a path, and each needs its own --allow.`, allowCommand(task, [...paths, text]))
    : undefined;
}

function allowablePath(plan: Plan, given: string, leftOut: readonly string[]): string | Refusal {
  const example = "Name a file, a folder or a glob, from the repository's root: --allow src/config.ts";
  if (isBlank(given)) return badPath("--allow was given no path.", example);
  const path = posix.normalize(isAbsolute(given) ? relative(plan.root, given) : given);
  if (/^\.\.(\/|$)/.test(path) && !leftOut.includes(path))
    return badPath(`${given} is outside ${plan.root}.`, example);
  if (/(^|\/)\.(git|dwp)(\/|$)/.test(path))
    return badPath(`${given} is git's or dwp's own, and no task may change it.`, example);
  if (scopeOf(plan).isProtected(path))
    return badPath(
      `The plan protects ${path}, and --allow does not lift that.`,
      `To lift it, ${AMEND_HINT} to change its \`protect\`.`,
    );
  return path;
}

function badPath(message: string, next: string): Refusal {
  return new Refusal({ code: "path_not_allowable", message: `${message} Nothing was changed.`, next });
}
