import type { Confinement } from "@dwp/io/process";
import type { Plan } from "../plans/open.ts";

/** What holds for all that a plan runs in a sandbox. Nothing if it asks for none. */
export function confinementOf({ policy }: Pick<Plan, "policy" | "dir">): Confinement | undefined {
  return policy.sandbox ? { hosts: policy.hosts ?? [] } : undefined;
}
