import { findRepositoryRoot } from "@dwp/io";
import { type PlanFolder, plansDirOf } from "@dwp/ledger";
import { activePlans } from "@dwp/ledger/folder";
import { stepForPlan } from "@dwp/ledger/internal";
import { AGENT_NAMES } from "../setup/agent-names.ts";
import { findLauncher, type Installation } from "../setup/launcher.ts";
import { type Diagnosis, examine } from "./diagnosis.ts";
import { agentDiagnoses, configDiagnoses, gitDiagnoses, programDiagnoses } from "./installation.ts";
import { leftoverDiagnoses } from "./leftovers.ts";
import { planDiagnoses } from "./plans.ts";

/** What `dwp doctor --json` prints. */
export interface Health {
  readonly ok: boolean;
  readonly checks: readonly Diagnosis[];
  readonly next: string;
}

/** Checks the installation, the repository's set-up and its plans. `oldestNode` is a version such as `20.12`. */
export async function diagnose(installation: Installation, oldestNode: string): Promise<Health> {
  const root = findRepositoryRoot(installation.cwd);
  const launcher = await findLauncher(installation);
  const plans = activePlans(plansDirOf(installation.cwd, installation.env));
  const groups = await Promise.all([
    programDiagnoses(launcher, installation, oldestNode),
    examine("git", () => gitDiagnoses(root)),
    examine("config", () => configDiagnoses(root, installation)),
    ...AGENT_NAMES.map((agent) => examine(agent, () => agentDiagnoses(root, agent, launcher, installation))),
    ...plans.map((plan) => planDiagnoses(plan, installation)),
    examine("left over", () => leftoverDiagnoses(installation)),
  ]);
  const checks = groups.flat();
  const problems = checks.filter(({ state }) => state === "problem");
  const next = problems[0]?.next ?? nextFor(plans.at(-1), checks, installation);
  return { ok: problems.length === 0, checks, next };
}

function nextFor(
  newest: PlanFolder | undefined,
  checks: readonly Diagnosis[],
  installation: Installation,
): string {
  if (!newest) return 'dwp plan "GOAL", or to write a plan yourself: dwp new';
  return (
    checks.find(({ subject }) => subject === newest.name)?.next ??
    stepForPlan("dwp status", newest.dir, installation)
  );
}
