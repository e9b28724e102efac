/* The one amendment that needs no editor: letting a task change more paths. */
import { readFileSync, realpathSync } from "node:fs";
import { type Contract, contractId, policyOf, type Task } from "@dwp/contract";
import { isFile, writeAtomic } from "@dwp/io";
import { amend, type Person, type Plan, type PlanRef } from "@dwp/ledger";
import { TERMINAL_MARKER } from "@dwp/ledger/internal";
import { Refusal, someOf } from "@dwp/wire";
import { compile } from "../compile/index.ts";
import { type Widening, widened } from "../compile/widen.ts";
import { addToList } from "../file/add-to-list.ts";
import { fullId } from "../file/names.ts";
import { pathFromCwd } from "../file/paths.ts";
import { type PlanSource, parsePlanFile } from "../file/read.ts";
import { changedTerms, type TermChange } from "../show/terms.ts";
import { isSame } from "../values.ts";
import { asDocument, updateReadme } from "./files.ts";
import { readLink, writeLink } from "./link.ts";

export interface WideningProposal {
  readonly reason: string;
  readonly contract: Contract;
  /** None if the task may change those paths already. */
  readonly changes: readonly TermChange[];
  /** The plan file, if there is one. It has no `text` if it cannot be edited to say the same. */
  readonly file?: { readonly path: string; readonly text?: string };
}

/** Reads only. The amendment is made from the live contract, so no other edit to the plan file is approved with it. */
export async function proposeWidening(
  plan: Plan,
  task: Task,
  paths: readonly string[],
): Promise<WideningProposal> {
  const live = plan.contract;
  const link = readLink(plan.dir);
  const file = link?.contractId === plan.contractId ? await readEditable(link.file) : undefined;
  const widening = widened(live, task, paths, !file || file.source.plan.paths !== undefined);
  const next = { revision: live.revision + 1, parent_contract_id: plan.contractId };
  const { contract_id: _, ...terms } = widening.contract;
  return {
    reason: `${task.id} may also change ${someOf(paths)}`,
    contract: { ...terms, ...next },
    changes: changedTerms(live, widening.contract),
    file: link && { path: link.file, text: file && (await edited(file, live, task, widening)) },
  };
}

/** If the plan has been amended since the proposal, the ledger refuses. */
export async function widen(ref: PlanRef, proposal: WideningProposal, person: Person): Promise<void> {
  const { contract, file, reason, changes } = proposal;
  if (changes.length === 0) return;
  const restoreReadme = updateReadme(ref.dir, contract);
  try {
    const draft = asDocument(contract, `revision ${contract.revision}`);
    const marker = person.confirmed ? TERMINAL_MARKER : undefined;
    await amend(ref, { ...person, draft, reason, marker, onDraftWarning: () => {} });
  } catch (error) {
    restoreReadme();
    throw error;
  }
  if (file?.text === undefined) return;
  writeAtomic(realpathSync(file.path), file.text);
  writeLink(ref.dir, { file: file.path, contractId: contractId(contract) });
}

interface Editable {
  readonly text: string;
  readonly source: PlanSource;
}

async function readEditable(path: string): Promise<Editable | undefined> {
  if (!isFile(path)) return undefined;
  const bytes = readFileSync(path);
  const text = bytes.toString();
  const source = await parsePlanFile(text, path);
  return source instanceof Refusal || !Buffer.from(text).equals(bytes) ? undefined : { text, source };
}

/** A YAML anchor or merge key can carry an edit elsewhere, so the result must leave the same terms pending as before. */
async function edited(
  { text, source }: Editable,
  live: Contract,
  task: Task,
  { contract, touches, paths }: Widening,
): Promise<string | undefined> {
  const at = source.plan.tasks.findIndex(({ id }) => fullId("T", id) === task.id);
  const asWritten = (list: readonly string[]): string[] =>
    list.map((path) => pathFromCwd(policyOf(live).cwd, path));
  const touched = await addToList(text, ["tasks", at, "touches"], asWritten(touches));
  const after = await addToList(touched, ["paths"], asWritten(paths));
  const before = pendingIn(source, live);
  return before && isSame(before, pendingIn(await parsePlanFile(after, source.name), contract) ?? null)
    ? after
    : undefined;
}

function pendingIn(source: PlanSource | Refusal, live: Contract): string[] | undefined {
  const compiled = source instanceof Refusal ? source : compile(source, live, live);
  if (compiled instanceof Refusal) return undefined;
  return changedTerms(live, compiled.contract).map(({ subject, label }) => `${subject} ${label}`);
}
