import type { LeadEntry } from "./rules/record.ts";
import type { Liveness } from "./rules/takeover.ts";
import { type Backend, MEMBER } from "./stores/backend.ts";

/** A member with a heartbeat is alive. One without is gone only if it is known to have kept one. */
export async function livenessOf(
  backend: Backend,
  { processes }: LeadEntry,
  names: readonly string[],
): Promise<Map<string, Liveness>> {
  const holdings = await backend.holdings();
  const probe = async (name: string): Promise<Liveness> => {
    if (holdings.has(`${MEMBER}${name}`)) return "alive";
    if (processes.includes(name)) return "gone";
    return backend.peers?.probe(name) ?? "unknown";
  };
  return new Map(await Promise.all(names.map(async (name) => [name, await probe(name)] as const)));
}

/** Null when the plan has no lead. */
export async function leadLiveness(backend: Backend, entry: LeadEntry | undefined): Promise<Liveness | null> {
  const lead = entry?.record.lead;
  return (entry && lead && (await livenessOf(backend, entry, [lead])).get(lead)) || null;
}
