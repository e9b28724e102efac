import { relative } from "node:path";
import type { PlanRef } from "@dwp/ledger";
import { allow, proposeAllowance } from "@dwp/mail/internal";
import { someOf } from "@dwp/wire";
import type { Outcome, Session } from "../../shell/command.ts";
import { usageError } from "../../shell/usage.ts";
import { stepForPlan } from "../shared/plan.ts";
import { sequelOf } from "./sequel.ts";
import { type Claim, confirmSpeaker, howSaid } from "./speaker.ts";

interface Request extends Claim {
  readonly task: string | undefined;
  readonly paths: readonly string[];
  readonly text?: string;
}

/** `dwp answer TASK --allow PATH`. */
export async function allowPaths(ref: PlanRef, request: Request, session: Session): Promise<Outcome> {
  if (request.task === undefined) throw usageError("--allow needs a task.", "dwp answer TASK --allow PATH");
  const allowance = await proposeAllowance(ref, { task: request.task, paths: request.paths });
  const { task, paths, changes, contract, file } = allowance;
  const isChange = changes.length > 0;
  const { showChanges } = await import("@dwp/authoring");
  const shown = isChange ? [showChanges(changes), ""] : [];
  const question = [...shown, `Let ${task} change ${someOf(paths)}?`].join("\n");
  const speaker = await confirmSpeaker(question, ref, request, session);
  const { answered, isJudgedAgain } = await allow(ref, allowance, { ...speaker, text: request.text });

  const name = file && relative(session.cwd, file.path);
  const isEdited = isChange && file?.text !== undefined;
  if (isChange && name && !isEdited)
    session.warn(
      stepForPlan(
        `${name} could not be edited to match. To write it afresh: dwp adopt --overwrite`,
        ref.dir,
        session,
      ),
    );
  const lines = [
    ...(speaker.confirmed ? [] : shown),
    isChange
      ? `Amended ${contract.plan} to revision ${contract.revision}${howSaid(speaker)}.${isEdited ? ` ${name} says the same.` : ""}`
      : `${task} may already change ${someOf(paths)}, so the plan was not amended.`,
    ...(isJudgedAgain ? [`The work of ${task} will be judged again as it is.`] : []),
    `Next: ${(await sequelOf(ref, task, session)).next}`,
  ];
  return {
    text: lines.join("\n"),
    json: {
      task,
      allowed: paths,
      revision: isChange ? contract.revision : null,
      changes,
      plan_file_edited: isEdited,
      answered,
      judged_again: isJudgedAgain,
      confirmed: speaker.confirmed,
      relayed_by: speaker.relayedBy ?? null,
    },
  };
}
