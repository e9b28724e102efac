import {
  CAPABILITIES,
  type Contract,
  type Criterion,
  generationOf,
  indexContract,
  isGranted,
  isPolicyDependency,
  type Limit,
  policyOf,
  type Task,
} from "@dwp/contract";
import { RATIONALES } from "../compile/defaults.ts";
import { nameOf } from "../file/names.ts";
import { pairs, planSettingRows, type Row, taskSettingRows } from "./settings.ts";

/** One thing that a person authorizes. */
export interface Term {
  /** A task's id, or `plan`. */
  readonly subject: string;
  readonly label: string;
  /** A list is a set, unless it is `ordered`. */
  readonly value: string | readonly string[];
  readonly ordered?: true;
}

export interface TermChange {
  readonly subject: string;
  readonly label: string;
  readonly before?: Term["value"];
  readonly after?: Term["value"];
}

/**
 * All that a plan file can set, in words. A plan counts as unchanged when its terms are, so a field that is
 * missing here could never be amended, and would slip into other amendments unseen.
 */
export function termsOf(contract: Contract): Term[] {
  const sections: [string, Row[]][] = [
    ["plan", [...planRows(contract), ...planSettingRows(policyOf(contract))]],
    ...contract.tasks.map((task): [string, Row[]] => [task.id, taskRows(task, contract)]),
  ];
  return sections.flatMap(([subject, rows]) =>
    rows.flatMap(([label, value, ordered]) => (value?.length ? [{ subject, label, value, ordered }] : [])),
  );
}

export function changedTerms(before: Contract, after: Contract): TermChange[] {
  const [old, revised] = [keyed(termsOf(before)), keyed(termsOf(after))];
  const changes = [...new Map([...revised, ...old])]
    .filter(([key]) => meaningOf(old.get(key)) !== meaningOf(revised.get(key)))
    .map(([key, { subject, label }]) => ({
      subject,
      label,
      before: old.get(key)?.value,
      after: revised.get(key)?.value,
    }));
  const [oldOrder, newOrder] = [keptTasks(before, after), keptTasks(after, before)];
  if (oldOrder.join() === newOrder.join()) return changes;
  return [
    ...changes,
    { subject: "plan", label: "task order", before: oldOrder.join(", "), after: newOrder.join(", ") },
  ];
}

function keyed(terms: readonly Term[]): Map<string, Term> {
  const byKey = new Map<string, Term>();
  for (const term of terms) {
    const key = `${term.subject} ${term.label}`;
    // A task may name one criterion twice, with two checks.
    const twin = byKey.get(key);
    byKey.set(key, twin ? { ...term, value: [twin.value, term.value].flat() } : term);
  }
  return byKey;
}

function meaningOf(term: Term | undefined): string {
  const items = [term?.value ?? []].flat();
  return JSON.stringify(term?.ordered ? items : [...new Set(items)].sort());
}

function keptTasks(contract: Contract, other: Contract): string[] {
  return contract.tasks.map(({ id }) => id).filter((id) => indexContract(other).tasks.has(id));
}

function planRows(contract: Contract): Row[] {
  const { outcome, scope, authorization } = contract;
  const { owners } = indexContract(contract);
  const { handoff, ...counts } = contract.scheduling ?? {};
  const dependencies = contract.dependencies.filter((dependency) => !isPolicyDependency(dependency));
  return [
    ["name", nameOf(contract)],
    ["goal", outcome.statement],
    ["success", outcome.success_definition],
    ["out of scope", outcome.out_of_scope],
    ["may change", scope.allowed_paths],
    ["may run", scope.allowed_command_classes],
    ["grants", CAPABILITIES.filter((name) => isGranted(contract, name))],
    ["forbidden", scope.forbidden_operations],
    ["boundaries", authorization.boundaries],
    ["ask before", authorization.consent_checkpoints],
    ...contract.resource_envelope.limits.map((limit): Row => [`limit ${limit.id}`, describeLimit(limit)]),
    ["scheduling", pairs({ ...counts, ...handoff })],
    ["generation", generationOf(contract) === "v8" ? "v8" : undefined],
    ["autonomy", pairs(contract.autonomy ?? {})],
    ["depends on", dependencies.map(({ name, kind, detail }) => `${name} (${kind}): ${detail}`)],
    ...contract.invariants.flatMap(({ id, statement }): Row[] => [
      [id, statement],
      [`${id} check`, policyOf(contract).invariants?.[id]?.check],
    ]),
    ...contract.acceptance.criteria
      .filter(({ id }) => !owners.has(id))
      .flatMap((criterion) => criterionRows(criterion, "")),
  ];
}

function taskRows(task: Task, contract: Contract): Row[] {
  const { tests, ...settings } = policyOf(contract).tasks?.[task.id] ?? {};
  const checks = task.gate_intent.flatMap(({ criterion: id, check }): Row[] => {
    const criterion = indexContract(contract).criteria.get(id) as Criterion;
    return [
      [id, check],
      ...criterionRows(criterion, check),
      [`${id} settings`, pairs(policyOf(contract).checks?.[id])],
    ];
  });
  return [
    ["title", task.title],
    ["after", task.prerequisites],
    [
      "touches",
      task.touched_surface.join() === "."
        ? "all that the plan may change, so it runs alone"
        : task.touched_surface,
    ],
    ["tests", tests],
    ["parallel", task.parallel_safe ? "yes" : undefined],
    ...taskSettingRows(settings),
    ...checks,
  ];
}

/** Leaves out what only repeats the check, and what holds for every plain command. */
function criterionRows(
  { id, statement, observable_check, accepted_evidence, control }: Criterion,
  check: string,
): Row[] {
  const isPlain = accepted_evidence.join() === "observed";
  const isUsual = isPlain ? control?.kind === "exempt" && control.rationale === RATIONALES.exempt : !control;
  const evidence = accepted_evidence.map((trust) => (trust === "asserted" ? "a person's sign-off" : trust));
  return [
    [`${id} shows`, statement === (isPlain ? `${check} passes` : check) ? undefined : statement],
    [`${id} seen by`, observable_check === check ? undefined : observable_check],
    [`${id} evidence`, isPlain ? undefined : evidence],
    [`${id} control`, isUsual ? undefined : control ? `${control.kind}: ${control.rationale}` : "none"],
  ];
}

function describeLimit({ limit, unit, enforcement, reserve, metering_source }: Limit): string {
  const kept = reserve === undefined ? "" : `, ${Number(reserve)} in reserve`;
  return `${Number(limit)} ${unit}, ${enforcement}${kept}${metering_source ? `, measured by ${metering_source}` : ""}`;
}
