import { MAX_TASKS } from "@dwp/contract";
import { findSecret } from "@dwp/io";
import { countOf, type FieldPath, isJsonObject, type Problem, pathText, Refusal } from "@dwp/wire";
import { toJsonSchema, validate } from "@dwp/wire/schema";
import { TOO_MANY_TASKS } from "./excess.ts";
import { PLAN_FILE, type PlanFile, planFileSchema } from "./schema.ts";
import * as v1 from "./schema-v1.ts";
import { withSuggestion } from "./suggest.ts";
import { type Mistake, type Position, parseYaml } from "./yaml.ts";

/** Where a plan file came from, so that a problem can name its line and column. */
export interface Origin {
  readonly name: string;
  positionOf(path: FieldPath): Position;
}

export interface PlanSource extends Origin {
  readonly plan: PlanFile;
  /** About its YAML, each with its line and column. */
  readonly warnings: readonly string[];
}

const MOST_SHOWN = 20;

/** Checks the syntax and the shape. What the plan means is checked when it is compiled. */
export async function parsePlanFile(text: string, name: string): Promise<PlanSource | Refusal> {
  const schema = planFileSchema();
  const jsonSchema = toJsonSchema(schema, PLAN_FILE);
  const { value, mistakes, doubts, positionOf } = await parseYaml(text, jsonSchema);
  if (mistakes.length > 0) return refusalFor(name, mistakes);
  const origin = { name, positionOf };
  const unusable = problemOfTheWhole(value);
  if (unusable) return invalidPlanFile(origin, [unusable]);

  const checked = validate(schema, value);
  const problems = checked.ok
    ? newerThanItsSchema(checked.value)
    : checked.problems.map((problem) => withSuggestion(problem, jsonSchema));
  if (!checked.ok || problems.length > 0) return invalidPlanFile(origin, problems);
  const warnings = doubts.map((doubt) => lineFor(name, doubt));
  return secretRefusal(checked.value, origin) ?? { ...origin, plan: checked.value, warnings };
}

/** Gives a plan the folder that it was made in, unless its file settles that. In v1 it is always the root. */
export function withCwd(source: PlanSource, cwd: string | undefined): PlanSource {
  const { plan } = source;
  return plan.schema === v1.PLAN_FILE_V1 ? source : { ...source, plan: { ...plan, cwd: plan.cwd ?? cwd } };
}

export function invalidPlanFile(origin: Origin, problems: readonly Problem[]): Refusal {
  return refusalFor(
    origin.name,
    problems.map((problem) => locate(origin, problem)),
  );
}

/** `plan.yaml:5:7: tasks[0].chek: unknown field; did you mean "check"?` */
export function describeProblem(origin: Origin, problem: Problem): string {
  return lineFor(origin.name, locate(origin, problem));
}

function problemOfTheWhole(value: unknown): Problem | undefined {
  if (!isJsonObject(value)) {
    return {
      path: [],
      message: "a plan file has a name, a goal and tasks; `dwp new` with no file writes a starter",
    };
  }
  if ("spec_version" in value && "outcome" in value) {
    return {
      path: [],
      message: "this is a contract, not a plan file; give it to `dwp ledger materialize --contract`",
    };
  }
  if (Array.isArray(value.tasks) && value.tasks.length > MAX_TASKS) {
    return { path: ["tasks"], message: TOO_MANY_TASKS };
  }
  return undefined;
}

/** The plan fits the newest schema, so whatever the one that it names objects to is newer than that. */
function newerThanItsSchema(plan: PlanFile): Problem[] {
  const checked = plan.schema === v1.PLAN_FILE_V1 ? validate(v1.planFileSchema(), plan) : undefined;
  const message = `needs \`schema: ${PLAN_FILE}\`; change that line, and approval will show the defaults that come with it`;
  return checked?.ok === false ? checked.problems.map(({ path }) => ({ path, message })) : [];
}

function secretRefusal(plan: PlanFile, origin: Origin): Refusal | undefined {
  const secret = findSecret(plan);
  if (!secret) return undefined;
  const found = describeProblem(origin, {
    path: secret.path,
    message: `holds what looks like ${secret.label}`,
  });
  return new Refusal({
    code: "secret_found",
    message: `${found}. A plan's words go into its journal and to agents.`,
    next: "Put the secret in an environment variable, and name only the variable in the plan.",
  });
}

function locate(origin: Origin, { path, message }: Problem): Mistake {
  return {
    ...origin.positionOf(path),
    message: path.length === 0 ? message : `${pathText("", path)}: ${message}`,
  };
}

function lineFor(name: string, { line, col, message }: Mistake): string {
  return `${name}:${line || 1}:${col || 1}: ${message}`;
}

function refusalFor(name: string, mistakes: readonly Mistake[]): Refusal {
  const inOrder = mistakes.toSorted((a, b) => a.line - b.line || a.col - b.col);
  const lines = inOrder.slice(0, MOST_SHOWN).map((mistake) => lineFor(name, mistake));
  if (mistakes.length > MOST_SHOWN) lines.push(`and ${mistakes.length - MOST_SHOWN} more`);
  return new Refusal({
    code: "invalid_plan_file",
    message: [`${name} has ${countOf(mistakes.length, "mistake")}:`, ...lines].join("\n  "),
    next: `Correct ${name} and run the command again.`,
  });
}
