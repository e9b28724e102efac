import {
  type Contract,
  draftWarnings,
  generationOf,
  isControlled,
  isPolicyDependency,
  problemsAsDraft,
} from "@dwp/contract";
import { pathMatcher } from "@dwp/io";
import { readUnit } from "@dwp/resources";
import type { FieldPath, Problem } from "@dwp/wire";
import { fullId, shortId } from "../file/names.ts";
import { listOf, type PlanFile, type TaskEntry } from "../file/schema.ts";
import { PLAN_FILE_V1 } from "../file/schema-v1.ts";
import { didYouMean } from "../file/suggest.ts";
import { isSame } from "../values.ts";
import { type Check, checksOf } from "./checks.ts";
import { listsWithoutBrackets, slipsIn } from "./slips.ts";
import { namesNoPaths, touchesOf } from "./touches.ts";

const FIELDS: Readonly<Record<string, string>> = {
  prerequisites: "after",
  touched_surface: "touches",
  gate_intent: "checks",
  allowed_paths: "paths",
  allowed_command_classes: "commands",
  forbidden_operations: "forbidden",
};

/** What is wrong with a plan whose shape is right, by its path in the plan file. */
export function mistakesIn(plan: PlanFile, contract: Contract): Problem[] {
  const own = [
    ...inEachTask(plan, (task) => taskMistakes(task, plan, contract)),
    ...listsWithoutBrackets(plan),
    ...clashingCriteria(plan),
    ...contradictions(plan),
    ...generationMistakes(plan, contract),
  ];
  if (own.length > 0) return own;
  return problemsAsDraft(contract, generationOf(contract)).map((problem) =>
    inPlanFile(problem, plan, contract),
  );
}

/** What is allowed, but will stop the work later. */
export function doubtsAbout(plan: PlanFile, contract: Contract): Problem[] {
  const isAllowed =
    plan.paths === undefined ? (): boolean => true : pathMatcher(contract.scope.allowed_paths);
  const aboutTasks = inEachTask(plan, function* (task) {
    // Rust keeps its tests in the source files, where a control finds them by itself.
    const lacksTests = task.tests === undefined && !checksOf(task).some(({ text }) => /\bcargo\b/.test(text));
    if (lacksTests && checksOf(task).some(({ criterion }) => isControlled(criterion))) {
      yield {
        path: [],
        message: "has a control but no `tests`; list the test files that the control should run",
      };
    }
    for (const [at, path] of listOf(task.touches).entries()) {
      if (!isAllowed(path)) yield { path: ["touches", at], message: `${path} is outside \`paths\`` };
    }
  });
  const unmeasured = contract.resource_envelope.limits
    .filter(({ enforcement, unit }) => enforcement === "enforced" && !readUnit(unit))
    .map(({ id, unit }) => ({
      path: ["limits", id],
      message: `dwp cannot measure "${unit}", so this limit will not bind; use USD, tokens, hours, minutes, retries or dispatches`,
    }));
  const ofContract = draftWarnings(contract).map((problem) => inPlanFile(problem, plan, contract));
  return [...slipsIn(plan), ...aboutTasks, ...unmeasured, ...ofContract];
}

function inEachTask(plan: PlanFile, find: (task: TaskEntry) => Iterable<Problem>): Problem[] {
  return plan.tasks.flatMap((task, at) =>
    Array.from(find(task), ({ path, message }) => ({ path: ["tasks", at, ...path], message })),
  );
}

function* taskMistakes(task: TaskEntry, { schema }: PlanFile, contract: Contract): Iterable<Problem> {
  const checks = checksOf(task);
  // `checks: []` says that a task has none, as one of another tool's plan may; but a contract needs one somewhere.
  if (checks.length === 0 && (task.checks === undefined || contract.acceptance.criteria.length === 0)) {
    yield {
      path: [],
      message: "has nothing to prove it; add a `check` command, or a `signoff` for a person",
    };
  }
  if (touchesOf(task).length === 0 || (schema === PLAN_FILE_V1 && namesNoPaths(task))) {
    yield { path: ["touches"], message: "is missing; list the files or folders that the task may change" };
  }
  if (/^(true|false|yes|no)$/i.test(String(task.signoff))) {
    yield { path: ["signoff"], message: "is no switch; say what the person must confirm, or leave it out" };
  }
  const limits = contract.resource_envelope.limits.map(({ id }) => id);
  for (const id of Object.keys(task.cost ?? {}).filter((id) => !limits.includes(id))) {
    yield {
      path: ["cost", id],
      message: `no such limit${didYouMean(id, limits) || "; declare it under `limits`"}`,
    };
  }
  yield* checks.flatMap((check) => [...checkMistakes(check)]);
}

function* checkMistakes({ path, entry }: Check): Iterable<Problem> {
  if ((entry.run === undefined) === (entry.signoff === undefined)) {
    yield { path, message: "needs either `run`, a command, or `signoff`, for a person" };
  }
  try {
    new RegExp(entry.expect ?? "");
  } catch (error) {
    yield {
      path: [...path, "expect"],
      message: `${(error as Error).message}; escape a literal symbol with \\`,
    };
  }
}

function* clashingCriteria(plan: PlanFile): Iterable<Problem> {
  const seen = new Map<string, { task: string; check: Check }>();
  for (const [at, task] of plan.tasks.entries()) {
    for (const check of checksOf(task)) {
      const first = seen.get(check.criterion.id) ?? { task: task.id, check };
      seen.set(check.criterion.id, first);
      // Two tasks with one id clash too, and the contract's rules say that more plainly.
      const isTwinTask = first.task === task.id && first.check.entry.id === check.entry.id && !check.entry.id;
      if (isTwinTask || isSame(first.check.criterion, check.criterion)) continue;
      const message = `its id ${check.criterion.id} is taken by a check of ${first.task}; give it an \`id\` of its own`;
      yield { path: ["tasks", at, ...check.path], message };
    }
  }
}

function* generationMistakes({ generation, autonomy }: PlanFile, contract: Contract): Iterable<Problem> {
  const actual = generationOf(contract);
  if (generation !== undefined && generation !== actual) {
    yield {
      path: ["generation"],
      message: `this plan is ${actual} for life; give the file another \`name\` to make a new one`,
    };
  } else if (autonomy !== undefined && actual !== "v8") {
    yield { path: ["autonomy"], message: "needs `generation: v8`" };
  }
}

function* contradictions({ grant = [], deny = [], dependencies = [] }: PlanFile): Iterable<Problem> {
  for (const [at, name] of deny.entries()) {
    if (grant.includes(name)) yield { path: ["deny", at], message: `${name} is also in \`grant\`; keep one` };
  }
  for (const [at, dependency] of dependencies.entries()) {
    if (!isPolicyDependency(dependency)) continue;
    yield {
      path: ["dependencies", at, "name"],
      message: "is reserved; write policy settings as fields of the plan",
    };
  }
}

/** The contract's rules find the rest, such as a cycle. This points each at the YAML that it came from. */
function inPlanFile({ path, message }: Problem, plan: PlanFile, contract: Contract): Problem {
  const [section, list, at, ...rest] = path;
  if (section === "resource_envelope") {
    return { path: ["limits", contract.resource_envelope.limits[Number(at)]?.id ?? "", ...rest], message };
  }
  if (section === "acceptance") {
    return { path: pathOfCriterion(plan, contract.acceptance.criteria[Number(at)]?.id), message };
  }
  const renamed = (section === "scope" ? path.slice(1) : path).map((step) => FIELDS[step] ?? step);
  const task = section === "tasks" ? contract.tasks[Number(list)] : undefined;
  const named = at === "prerequisites" ? task?.prerequisites[Number(rest[0])] : undefined;
  const others = named ? contract.tasks.filter((other) => other !== task).map(({ id }) => shortId(id)) : [];
  return { path: renamed, message: message + didYouMean(shortId(named ?? ""), others) };
}

function pathOfCriterion(plan: PlanFile, id: string | undefined): FieldPath {
  const unowned = plan.criteria?.findIndex((entry) => fullId("AC", entry.id) === id) ?? -1;
  if (unowned >= 0) return ["criteria", unowned];
  const paths = plan.tasks.flatMap((task, at) =>
    checksOf(task).flatMap(({ criterion, path }) => (criterion.id === id ? [["tasks", at, ...path]] : [])),
  );
  return paths[0] ?? ["tasks"];
}
