import type { Problem } from "@dwp/wire";
import { distance } from "fastest-levenshtein";
import { nodesAt, type SchemaNode } from "./schema-nodes.ts";

/** What people who know other tools, or the contract, call our fields. */
const OTHER_NAMES: Readonly<Record<string, RegExp>> = {
  after: /^(depends|deps|needs|requires|prereq)/,
  touches: /^(files?|paths?|touched)/,
  check: /^(run|command|cmd|gate|verify|test$)/,
  run: /^(check|command|cmd)/,
  title: /^(name|description|summary)/,
  goal: /^(description|objective|outcome)/,
  name: /^title/,
  tasks: /^(steps|jobs)/,
  limits: /^(spend|budget)/,
  parallel: /^parallel/,
};

/** `; did you mean "check"?`, or nothing if no candidate is close. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const scored = candidates.map((candidate) => ({
    candidate,
    cost: distance(word.toLowerCase(), candidate),
  }));
  const [best] = scored.sort((a, b) => a.cost - b.cost);
  return best && best.cost <= Math.min(2, word.length / 2) ? `; did you mean "${best.candidate}"?` : "";
}

/** Adds what the JSON Schema knows to a problem of shape: the field that was meant, or what a missing one is for. */
export function withSuggestion({ path, message, kind }: Problem, schema: SchemaNode): Problem {
  const field = String(path.at(-1));
  const siblings = nodesAt(schema, path.slice(0, -1)).find((node) => node.properties)?.properties ?? {};
  const description = siblings[field]?.description;
  if (kind === "unknown_field") return { path, message: message + fieldAdvice(field, Object.keys(siblings)) };
  if (kind === "missing_field" && description)
    return { path, message: `is missing; add ${field}: ${description}` };
  return { path, message };
}

function fieldAdvice(field: string, known: readonly string[]): string {
  const synonym = known.find((name) => OTHER_NAMES[name]?.test(field));
  if (synonym) return `; did you mean "${synonym}"?`;
  return didYouMean(field, known) || `; the fields here are ${known.join(", ")}`;
}
