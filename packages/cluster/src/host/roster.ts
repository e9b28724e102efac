import type { EffectiveAbilities } from "@dwp/abilities";
import { addonRefusal } from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import { declaredPoolOf } from "@dwp/ledger/queries";
import { type Account, type Candidate, viaOf } from "@dwp/pool";
import { declaredPool } from "@dwp/runner";
import { transportOf } from "@dwp/runner/internal";
import type { AgentHost } from "./host.ts";

/** As long as the pool trusts a reading. */
const MEMORY_MS = 300_000;

/** The pool as the lead last saw it, and what it has learnt of the accounts since. All of it can be learnt again. */
export class Roster {
  readonly #host: AgentHost;
  readonly #abilities: EffectiveAbilities;
  readonly #unavailable = new Map<string, string>();
  #seen?: {
    readonly digest: string | undefined;
    readonly at: number;
    readonly accounts: Promise<Candidate[]>;
  };

  constructor(host: AgentHost, abilities: EffectiveAbilities) {
    this.#host = host;
    this.#abilities = abilities;
  }

  /** Surveys the pool only if something has happened since the last time, so that no vendor is polled. */
  async accounts(plan: Plan): Promise<Candidate[]> {
    const [digest, now] = [declaredPoolOf(plan)?.digest, Date.now()];
    if (!this.#seen || this.#seen.digest !== digest || now - this.#seen.at > MEMORY_MS)
      this.#seen = { digest, at: now, accounts: this.#host.survey(declaredPool(plan)) };
    return (await this.#seen.accounts).map((one) => ({
      ...one,
      unavailable: this.#whyUnavailable(one.account) ?? one.unavailable,
    }));
  }

  /** A lease or a quota has changed. */
  forget(): void {
    this.#seen = undefined;
  }

  /** Its agent would not start, as when it is logged out. Nothing tries again until the next run. */
  markUnavailable(name: string, reason: string): void {
    this.#unavailable.set(name, reason);
  }

  #whyUnavailable(account: Account): string | undefined {
    const via = viaOf(account);
    const refusal = addonRefusal({ via, transport: transportOf(via) }, this.#abilities);
    return refusal
      ? `the addon ${via} is off or not installed; to turn it on: dwp config enable ${via}`
      : this.#unavailable.get(account.name);
  }
}
