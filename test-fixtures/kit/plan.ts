import { policyDependency } from "../../packages/contract/src/internal.ts";
import { materialize, openPlan } from "../../packages/ledger/src/index.ts";
import { parseDocument } from "../../packages/wire/src/index.ts";
import { gitRepo, type Sandbox } from "./sandbox.ts";

export const PLAN_NAME = "PLAN_001_sample_plan";

export interface TaskSketch {
  /** `a` makes the task `T-a` with the criterion `AC-a`. */
  id: string;
  /** Default: passes once `src/<id>.txt` holds "ok". */
  check?: string;
  /** Default: `src/<id>.txt`. */
  touches?: string[];
  after?: string[];
  parallel?: boolean;
  control?: "regression" | "discrimination" | "exempt" | null;
  evidence?: string[];
}

export interface PlanSketch {
  tasks?: TaskSketch[];
  policy?: object;
  /** Files of the first commit. */
  files?: Record<string, string>;
  /** Top-level contract fields to replace. */
  contract?: object;
}

const checkOf = ({ id, check }: TaskSketch) => check ?? `grep ok src/${id}.txt`;

/** A valid v7 draft with every grant but the network. */
export function draftContract({ tasks = [{ id: "a" }], policy, contract }: PlanSketch = {}) {
  const time = "2026-01-01T00:00:00Z";
  return {
    schema: "https://deepworkplan.com/schema/plan-contract/v7.json",
    spec_version: "7.9.0",
    plan: PLAN_NAME,
    revision: 1,
    created_at: time,
    outcome: { statement: "Finish the sample.", success_definition: "Every check passes.", out_of_scope: [] },
    acceptance: {
      criteria: tasks.map((task) => ({
        id: `AC-${task.id}`,
        statement: `Part ${task.id} works.`,
        observable_check: checkOf(task),
        accepted_evidence: task.evidence ?? ["observed"],
        ...(task.control === null
          ? {}
          : { control: { kind: task.control ?? "exempt", rationale: "For the test." } }),
      })),
    },
    invariants: [],
    scope: {
      allowed_paths: [...new Set(["src/", ...tasks.flatMap(({ touches }) => touches ?? [])])],
      allowed_command_classes: [
        ...new Set(tasks.map((task) => checkOf(task).split(" ")[0].split("/").at(-1))),
      ],
      forbidden_operations: ["publish"],
    },
    authorization: {
      mechanism: "plan_authorship",
      authority: "tester",
      timestamp: time,
      boundaries: "This repository.",
      consent_checkpoints: [],
    },
    permissions: {
      granted: [
        "gate_command_exec",
        "fs_write_plan_scope",
        "fs_write_repo_scope",
        "git_operations",
        "host_adapter_metering",
        "agent_delegation",
      ],
      not_granted: [],
    },
    dependencies: policy ? [{ ...policyDependency(policy), detail: JSON.stringify(policy) }] : [],
    resource_envelope: { limits: [{ id: "hours", limit: 8, unit: "hours", enforcement: "advisory" }] },
    tasks: tasks.map((task) => ({
      id: `T-${task.id}`,
      title: `Do part ${task.id}`,
      prerequisites: (task.after ?? []).map((id) => `T-${id}`),
      touched_surface: task.touches ?? [`src/${task.id}.txt`],
      gate_intent: [{ criterion: `AC-${task.id}`, check: checkOf(task) }],
      ...(task.parallel ? { parallel_safe: true } : {}),
    })),
    ...contract,
  };
}

/** A draft as `materialize` and `amend` take it. */
export const draftDocument = (sketch: PlanSketch = {}) =>
  parseDocument(JSON.stringify(draftContract(sketch)), "draft.json");

/** A repository with one approved plan. `ref` is for library calls; the CLI finds the plan by itself. */
export async function approvedPlan(sketch: PlanSketch = {}, repo: Sandbox = gitRepo(sketch.files)) {
  const dir = repo.path(".dwp/plans", sketch.contract?.plan ?? PLAN_NAME);
  repo.write({ [`${dir}/README.md`]: "# Sample plan\n" });
  const ref = { dir };
  await materialize(ref, { draft: draftDocument(sketch), authority: "tester" });
  const journal = `${dir}/journal.ndjson`;
  return {
    repo,
    ref,
    dir,
    journal,
    open: () => openPlan(ref),
    /** The live journal's events, parsed. */
    events: () =>
      repo
        .read(journal)
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}
