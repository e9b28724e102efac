import { allAbilities, type EffectiveAbilities } from "@dwp/abilities";
import { findRepositoryRoot } from "@dwp/io";
import { openPlan } from "@dwp/ledger";
import { type Budget, envelopeReport, holdOf, resourceFold, routingPosture } from "@dwp/resources";
import { defineCommand, type OptionValues, type Session } from "../../shell/command.ts";
import { ABILITY_OPTIONS, abilitiesIn, capsOf } from "../shared/abilities.ts";
import { planRef, READ_OPTIONS, warnOfDamage } from "../shared/plan.ts";

const OPTIONS = { ...READ_OPTIONS, ...ABILITY_OPTIONS } as const;

export const capabilities = defineCommand({
  summary: "Print the eight abilities as --caps alone states them",
  options: { caps: ABILITY_OPTIONS.caps },
  run: async (options) => ({ json: allAbilities(capsOf(options)) }),
});

export const abilities = defineCommand({
  summary: "Print the effective abilities and where each comes from",
  options: { ...OPTIONS, plan: { value: "PLAN", help: "use this plan's repository, not the current one" } },
  async run(options, session) {
    const repository =
      options.plan === undefined ? findRepositoryRoot(session.cwd) : openPlan(planRef(options, session)).root;
    return { json: await abilitiesIn(repository, options, session) };
  },
});

export const report = defineCommand({
  summary: "Print each limit: what is spent, what is pending, and whether it binds",
  options: OPTIONS,
  run: async (options, session) => ({ json: envelopeReport(await readBudget(options, session)) }),
});

export const routing = defineCommand({
  summary: "Print whether the plan may switch models and work in parallel",
  options: OPTIONS,
  async run(options, session) {
    const { contract, abilities, sources } = await readBudget(options, session);
    const given = Object.entries(sources).filter(([, from]) => from.length > 0);
    return { json: { ...routingPosture(contract, abilities), ability_sources: Object.fromEntries(given) } };
  },
});

export const hold = defineCommand({
  summary: "Exit 1 if an exhausted limit stops dispatch",
  options: OPTIONS,
  async run(options, session) {
    const held = holdOf(await readBudget(options, session));
    if (!held) return { json: { hold: null }, text: "OK: no resource hold" };
    const text = `HOLD: limit ${held.limit} (via seq ${held.seq}) ${held.detail}`;
    return { json: { hold: held }, text, exitCode: 1 };
  },
});

async function readBudget(
  options: OptionValues<typeof OPTIONS>,
  session: Session,
): Promise<Budget & Pick<EffectiveAbilities, "sources">> {
  const plan = openPlan(planRef(options, session), { folds: [resourceFold] });
  warnOfDamage(plan, session);
  const { abilities, sources } = await abilitiesIn(plan.root, options, session);
  return { contract: plan.contract, state: plan.history.stateOf(resourceFold), abilities, sources };
}
