import { readFileSync } from "node:fs";
import { join } from "node:path";
import { explained, writeAtomic } from "@dwp/io";
import { git, tryGit } from "@dwp/io/git";
import type { PlanRef } from "@dwp/ledger";
import {
  assertStillCurrent,
  checkSettings,
  checkTried,
  criterionKey,
  openForWork,
  transact,
  withStagedLog,
} from "@dwp/ledger/internal";
import { findIntent } from "@dwp/ledger/queries";
import { executionRefusal } from "@dwp/ledger/rules";
import { orThrow, Refusal } from "@dwp/wire";
import { openRepository } from "@dwp/workspace";
import { editedCommit } from "@dwp/workspace/internal";
import { commitPresentTree, type Leg, runLeg } from "./leg.ts";

export interface ProofRequest {
  readonly task: string;
  readonly criterion: string | undefined;
  /** A diff that plants a defect in the present tree. */
  readonly patchPath: string;
  readonly timeoutSeconds?: number;
  readonly signal?: AbortSignal;
}

export interface Proof {
  readonly task: string;
  readonly criterion: string;
  readonly seq: number;
  /** The check failed with the defect, and passes without it. */
  readonly caught: boolean;
  /** Relative to the plan. */
  readonly log: string;
}

/** Plants a defect in a throw-away copy of the present tree, and records whether the check caught it. */
export async function proveCheck(ref: PlanRef, request: ProofRequest): Promise<Proof> {
  const { patchPath, signal } = request;
  const plan = await openForWork(ref);
  const intent = orThrow(findIntent(plan, request.task, request.criterion));
  orThrow(executionRefusal(plan, intent));
  const { task, criterion, check } = intent;
  const trial = { plan, settings: checkSettings(ref, plan, intent, request.timeoutSeconds), signal };
  const patch = explained("read", patchPath, () => readFileSync(patchPath));
  const revision = await commitPresentTree(plan.root);
  const repository = await openRepository(plan.root);
  const defective = await editedCommit(repository, revision, (env) =>
    plant(plan.root, env, patch, patchPath),
  );

  return withStagedLog(plan, task.id, async (staged) => {
    const planted = await runLeg(trial, defective, staged.path);
    if (planted.outcome === "unavailable") throw inconclusive(`With the defect, ${planted.why}`, planted);
    const caught = planted.outcome === "FAIL";
    const sound = caught ? await runLeg(trial, revision) : planted;
    if (sound.outcome !== "PASS")
      throw inconclusive("In a fresh workspace the check fails without the defect too", sound);

    const mark = { log: staged.digest() };
    return transact(ref, {}, ({ plan: now, append }) => {
      assertStillCurrent(plan, now, task.id);
      const log = staged.keep(now.history.nextSeq, `prove-${criterion}`);
      const defect = log.replace(/\.log$/, ".patch");
      writeAtomic(join(plan.dir, defect), patch);
      const facts = {
        task: task.id,
        criterion,
        check: criterionKey(plan, criterion, check),
        failed: caught,
        log,
        defect,
      };
      const { seq } = append({ ...checkTried.draft(facts), mark });
      return { task: task.id, criterion, seq, caught, log };
    });
  });
}

async function plant(cwd: string, env: NodeJS.ProcessEnv, patch: Buffer, source: string): Promise<void> {
  // An editor may have added a BOM or CRLF, or dropped the last line feed; but the CRs may also be the file's own.
  const text = patch
    .toString("latin1")
    .replace(/^\xef\xbb\xbf/, "")
    .replace(/(?<!\n)$/, "\n");
  for (const variant of new Set([text, text.replaceAll("\r\n", "\n")])) {
    const input = Buffer.from(variant, "latin1");
    const changed = await tryGit(cwd, ["apply", "--cached", "--whitespace=nowarn", "--numstat", "--apply"], {
      input,
      env,
    });
    if (changed) return;
  }
  const complaint = await git(cwd, ["apply", "--cached", "--check"], { input: patch, env }).then(
    () => "it changes no file here",
    (error: Error) => error.message,
  );
  throw new Refusal({
    code: "patch_rejected",
    message: `${source} does not apply to the present tree: ${complaint}`,
    next: "Commit the work, break it, save `git diff` as the patch, and undo the break.",
  });
}

function inconclusive(why: string, { tail }: Leg): Refusal {
  return new Refusal({
    code: "proof_inconclusive",
    message: `${why}, so this proves nothing and was not recorded.${tail === "" ? "" : `\n${tail}`}`,
    next: "Make sure that the check passes now, and that the policy's `setup` and `copy` let it run in a fresh workspace.",
  });
}
