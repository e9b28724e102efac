/* Whether an addon may carry a launch. One that dwp ships and a third party's meet the same conditions. */
import { type Descriptor, descriptorOf, type EffectiveAbilities } from "@dwp/abilities";
import { isGranted } from "@dwp/contract";
import type { Plan } from "@dwp/ledger";
import { AMEND_HINT } from "@dwp/ledger/rules";
import { denied, type Refusal } from "@dwp/wire";

type Terms = Partial<Pick<Descriptor, "transport" | "requires_grants">>;

const termsOf = (via: string, { addons }: EffectiveAbilities): Terms | undefined =>
  descriptorOf(via) ?? addons[via];

export function transportOf(via: string, found: EffectiveAbilities): NonNullable<Descriptor["transport"]> {
  return termsOf(via, found)?.transport ?? "headless";
}

/** For a launch of dwp's own, which always names the addon's transport. */
export function viaRefusal(plan: Plan, via: string, found: EffectiveAbilities): Refusal | undefined {
  return addonRefusal(plan, { via, transport: transportOf(via, found) }, found);
}

export function addonRefusal(
  { contract }: Plan,
  { via = "", transport }: { readonly via: string | undefined; readonly transport: string | undefined },
  found: EffectiveAbilities,
): Refusal | undefined {
  const terms = termsOf(via, found);
  if (!terms) {
    return denied(
      "unknown_addon",
      `via '${via}' is not a valid in-pack addon, nor an installed one that is enabled`,
      "Name direct, agentkit or herdr. A person adds another with `dwp config install DIR` and `dwp config enable KEY`.",
    );
  }
  const isKnown = descriptorOf(via) !== undefined || found.addons[via]?.compatible;
  if (isKnown && (terms.transport === undefined || terms.transport !== transport)) {
    return denied(
      "wrong_transport",
      `addon ${via} carries transport ${terms.transport ?? "none"}, not ${transport ?? "none"}`,
      "direct and agentkit are headless; herdr is interactive; another's addon.json says which it is.",
    );
  }
  const { subagents } = found.sources;
  if (!subagents.includes(`addon:${via}`)) {
    return denied(
      "addon_unavailable",
      `addon ${via} is not enabled and detected (effective subagents sources: ${subagents.join(", ") || "none"})`,
      `A person enables it with \`dwp config enable ${via}\`; \`dwp resources abilities\` shows what is detected.`,
    );
  }
  // Whether a launch needs `agent_delegation` depends on its mode, and is judged with its task.
  const lacking = terms.requires_grants?.find(
    (one) => one !== "agent_delegation" && !isGranted(contract, one),
  );
  return (
    lacking &&
    denied(
      "not_granted",
      `addon ${via} needs ${lacking}, which the contract does not grant`,
      `Add ${lacking} to \`grant\` in the plan file, and ${AMEND_HINT}.`,
    )
  );
}
