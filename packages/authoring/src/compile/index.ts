import { type Contract, policyOf } from "@dwp/contract";
import type { Refusal } from "@dwp/wire";
import { seenFromRoot } from "../file/paths.ts";
import { describeProblem, invalidPlanFile, type PlanSource, withCwd } from "../file/read.ts";
import { contractFor, type Heading } from "./contract.ts";
import { doubtsAbout, mistakesIn } from "./mistakes.ts";
import { markParallel } from "./parallel.ts";

export interface Compiled {
  /** A valid draft of revision 1. An amendment gives it its place in the chain. */
  readonly contract: Contract;
  readonly warnings: string[];
}

const MOST_WARNINGS = 20;

export function compile(source: PlanSource, heading: Heading, live?: Contract): Compiled | Refusal {
  const plan = seenFromRoot(withCwd(source, live && policyOf(live).cwd).plan);
  const draft = contractFor(plan, heading, live);
  const mistakes = mistakesIn(plan, draft);
  if (mistakes.length > 0) return invalidPlanFile(source, mistakes);

  const marked = markParallel(plan, draft, live);
  const doubts = [...doubtsAbout(plan, marked.contract), ...marked.warnings];
  const shown = doubts.slice(0, MOST_WARNINGS).map((doubt) => describeProblem(source, doubt));
  const warnings = [...source.warnings, ...shown].slice(0, MOST_WARNINGS);
  const more = source.warnings.length + doubts.length - warnings.length;
  if (more > 0) warnings.push(`${source.name}: and ${more} more`);
  return { contract: marked.contract, warnings };
}
