import { basename, join, relative, resolve } from "node:path";
import { type Contract, planAmendment, policyOf, readDraft } from "@dwp/contract";
import { isFile } from "@dwp/io";
import { locatePlan, openPlan, type Plan, type PlanRef, plansDirOf } from "@dwp/ledger";
import { activePlans, hasContract, MANIFEST_FILE, rootOf, unusableFolderRefusal } from "@dwp/ledger/folder";
import { isTaskDone, liveApproval, storedContract } from "@dwp/ledger/queries";
import { instantOf, orRefusal, orThrow, Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { newHeading } from "../compile/contract.ts";
import { compile } from "../compile/index.ts";
import { isSameName, nameOf } from "../file/names.ts";
import { type PlanSource, withCwd } from "../file/read.ts";
import { foresee } from "../foresee/index.ts";
import { changedTerms, type TermChange } from "../show/terms.ts";
import type { Invocation } from "./draft.ts";
import { asDocument, DRAFT_FILE, readPlanFile } from "./files.ts";
import { hasLink, planLinkedTo, readLink } from "./link.ts";
import { followingLockfiles } from "./lockfiles.ts";

/** What approving a plan file would do. */
export interface Proposal {
  readonly kind: "approval" | "amendment" | "unchanged";
  readonly file: string;
  /** What would be live afterwards. */
  readonly contract: Contract;
  readonly changes: readonly TermChange[];
  /** The criteria whose evidence would no longer count. */
  readonly invalidated: readonly string[];
  /** The done tasks that would be open again. */
  readonly reopened: readonly string[];
  readonly warnings: readonly string[];
  /** The repository's lockfiles that could then change with a manifest. */
  readonly lockfiles?: readonly string[];
}

export interface ProposalRequest {
  readonly cwd: string;
  readonly authority: string;
  /** Default: the file that the plan was made from. */
  readonly file?: string;
}

const NO_CHANGE = { changes: [], invalidated: [], reopened: [] };

/** Without `--plan`: the plan made from `file`, else the one plan that awaits approval, else the usual default. */
export function planToApprove(file: string | undefined, { cwd, env }: Invocation): string {
  const plansDir = plansDirOf(cwd, env);
  if (file === undefined) {
    const [waiting, another] = activePlans(plansDir).filter(({ dir }) => hasLink(dir) && !hasContract(dir));
    return waiting && !another && !env.DWP_PLAN ? waiting.dir : locatePlan(undefined, cwd, env);
  }
  const linked = planLinkedTo(plansDir, resolve(cwd, file));
  if (linked) return linked.dir;
  throw new Refusal({
    code: "plan_not_found",
    message: `No plan was made from ${file}.`,
    next: `Run \`dwp new ${shellWord(file)}\`. If the file has only moved, name its plan with --plan.`,
  });
}

/** Reads only. */
export async function proposeApproval(ref: PlanRef, request: ProposalRequest): Promise<Proposal> {
  const { source, ...found } = await proposalOf(ref, request);
  const root = ref.root ?? rootOf(resolve(ref.dir));
  const foreseen = await foresee(source, found.contract, { root, env: ref.env ?? process.env });
  const proposal = { ...found, warnings: [...found.warnings, ...foreseen] };
  if (proposal.kind === "unchanged") return proposal;
  return { ...proposal, lockfiles: await followingLockfiles(proposal.contract, root) };
}

async function proposalOf(
  ref: PlanRef,
  request: ProposalRequest,
): Promise<Proposal & { source: PlanSource }> {
  const dir = resolve(ref.dir);
  orThrow(unusableFolderRefusal(dir));
  const link = readLink(dir);
  const file = request.file === undefined ? link?.file : resolve(request.cwd, request.file);
  if (file === undefined || !isFile(file)) throw noPlanFile(dir, file && relative(request.cwd, file));
  const source = await readPlanFile(file, request.cwd);
  if (!hasContract(dir)) return { ...firstApproval(dir, source, request.authority), file, source };

  const plan = openPlan(ref);
  // An approval that was interrupted is finished as it began; the next call takes up any edits.
  if (!liveApproval(plan))
    return { kind: "approval", file, source, contract: plan.contract, warnings: [], ...NO_CHANGE };
  const proposal = amendmentOf(plan, source);
  const isBehind = link?.contractId !== undefined && link.contractId !== plan.contractId;
  if (isBehind && proposal.kind === "amendment") throw amendedElsewhere(plan, source);
  return { ...proposal, file, source };
}

/** The edits to an approved plan's file that await approval. Nothing if the file is gone or cannot be used. */
export async function pendingAmendment(ref: PlanRef, cwd: string): Promise<Proposal | undefined> {
  try {
    const { source: _source, ...proposal } = await proposalOf(ref, { cwd, authority: "" });
    return proposal.kind === "amendment" ? proposal : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export function amendmentOf(plan: Plan, source: PlanSource): Omit<Proposal, "file"> {
  const live = plan.contract;
  if (!isSameName(source.plan.name, nameOf(live))) throw otherPlan(live, source);
  const compiled = orThrow(compile(source, live, live));
  const changes = changedTerms(live, compiled.contract);
  const draft = { ...compiled.contract, revision: live.revision + 1, parent_contract_id: plan.contractId };
  const amendment =
    changes.length > 0 ? orThrow(planAmendment(live, asDocument(draft, source.name))) : undefined;
  const { warnings } = compiled;
  if (amendment?.kind !== "revised") return { kind: "unchanged", contract: live, warnings, ...NO_CHANGE };

  const { evidence_invalidated, affected_tasks } = amendment.changes;
  const kept = new Set(draft.tasks.map(({ id }) => id));
  const affected = new Set(affected_tasks);
  const reopened = live.tasks.filter(
    (task) => affected.has(task.id) && kept.has(task.id) && isTaskDone(plan, task),
  );
  return {
    kind: "amendment",
    contract: amendment.contract,
    changes,
    invalidated: evidence_invalidated,
    reopened: reopened.map(({ id }) => id),
    warnings,
  };
}

function firstApproval(dir: string, source: PlanSource, authority: string): Omit<Proposal, "file"> {
  // A manifest with no contract means an interruption, and pins the id of the draft that was then written.
  const wasInterrupted = isFile(join(dir, MANIFEST_FILE)) && isFile(join(dir, DRAFT_FILE));
  const draft = orRefusal(() => storedContract(join(dir, DRAFT_FILE)));
  const pinned = wasInterrupted ? orThrow(draft) : undefined;
  // Only `dwp new` knew where the plan was made.
  const cwd = draft instanceof Refusal ? undefined : policyOf(draft).cwd;
  const heading = pinned ?? newHeading(basename(dir), authority, instantOf(Date.now()));
  const compiled = orThrow(compile(withCwd(source, cwd), heading, pinned));
  const { contract } = orThrow(readDraft(asDocument(compiled.contract, source.name)));
  return { kind: "approval", contract, warnings: compiled.warnings, ...NO_CHANGE };
}

function noPlanFile(dir: string, file: string | undefined): Refusal {
  const plan = basename(dir);
  const otherwise = hasContract(dir)
    ? `\`dwp adopt --plan ${plan}\` writes one`
    : "`dwp new` writes a starter";
  return new Refusal({
    code: "no_plan_file",
    message: file
      ? `The plan file of ${plan}, ${file}, is not there.`
      : `${plan} was not made from a plan file.`,
    next: `Name the file with \`dwp approve FILE --plan ${plan}\`; if there is none, ${otherwise}.`,
  });
}

function otherPlan(live: Contract, { name, plan }: PlanSource): Refusal {
  return new Refusal({
    code: "plan_name_mismatch",
    message: `${name} now describes "${plan.name}", but ${live.plan} is "${nameOf(live)}", and a plan keeps its name.`,
    next: `Run \`dwp new ${shellWord(name)}\` to make a new plan, or put the name back to amend this one.`,
  });
}

function amendedElsewhere({ contract }: Plan, { name }: PlanSource): Refusal {
  return new Refusal({
    code: "plan_file_behind",
    message: `${contract.plan} was amended to revision ${contract.revision} without ${name}, so approving that file could undo the amendment.`,
    next: `Rewrite it with \`dwp adopt --plan ${contract.plan} --overwrite\`, then make your edits again.`,
  });
}
