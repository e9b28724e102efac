import type { Abilities, Ability } from "@dwp/config";
import { type Capability, type Contract, isGranted } from "@dwp/contract";

export interface RoutingPosture {
  readonly model: {
    readonly posture: "fixed_model" | "switching_authorized";
    readonly missing: readonly string[];
    readonly never_an_efficacy_claim: true;
  };
  readonly parallel: {
    readonly posture: "sequential_only" | "parallel_authorized";
    readonly missing: readonly string[];
  };
}

/** Each posture needs both the host's ability and the contract's grant. Neither implies the other. */
export function routingPosture(contract: Contract, abilities: Abilities): RoutingPosture {
  const missing = (grant: Capability, ability: Ability): string[] => [
    ...(isGranted(contract, grant) ? [] : [`contract grant ${grant}`]),
    ...(abilities[ability] ? [] : [`host capability ${ability}`]),
  ];
  const model = missing("model_routing", "model_routing");
  const parallel = missing("agent_delegation", "subagents");
  return {
    model: {
      posture: model.length === 0 ? "switching_authorized" : "fixed_model",
      missing: model,
      never_an_efficacy_claim: true,
    },
    parallel: {
      posture: parallel.length === 0 ? "parallel_authorized" : "sequential_only",
      missing: parallel,
    },
  };
}
