import type { EffectiveAbilities } from "@dwp/abilities";
import { type Run, type RunOutcome, viaRefusal } from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import { declaredPoolOf } from "@dwp/ledger/queries";
import { type Account, type Candidate, viaOf } from "@dwp/pool";
import { whyUnconfinable } from "@dwp/pool/internal";
import { declaredPool } from "@dwp/runner";
import { type Health, healthAfter, pauseOf } from "./health.ts";
import type { AgentHost } from "./host.ts";

/** As long as the pool trusts a reading. */
const MEMORY_MS = 300_000;

/** The pool as the lead last saw it, and what it has learnt of the accounts since. All of it can be learnt again. */
export class Roster {
  readonly #host: AgentHost;
  readonly #abilities: EffectiveAbilities;
  readonly #health = new Map<string, Health>();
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
      unavailable:
        this.#whyUnavailable(plan, one.account) ??
        one.unavailable ??
        (plan.policy.sandbox ? whyUnconfinable(one.account) : undefined),
      pause: pauseOf(this.#healthOf(one.account.name), Date.now()),
    }));
  }

  /** A lease or a quota has changed. */
  forget(): void {
    this.#seen = undefined;
  }

  /** An account that this takes out, as one that is logged out, is not tried again until the next run. */
  learn(run: Run, outcome: RunOutcome): void {
    this.#health.set(run.account, healthAfter(this.#healthOf(run.account), run, outcome, Date.now()));
  }

  /** If the account was taken out for failing, the tasks whose failures were its fault. */
  victimsOf(name: string): readonly string[] | undefined {
    const { out, failures } = this.#healthOf(name);
    return out ? failures?.tasks : undefined;
  }

  #healthOf(name: string): Health {
    return this.#health.get(name) ?? {};
  }

  #whyUnavailable(plan: Plan, account: Account): string | undefined {
    const via = viaOf(account);
    const refusal = viaRefusal(plan, via, this.#abilities);
    if (refusal?.code === "not_granted") return refusal.message;
    return refusal
      ? `the addon ${via} is off or not installed; to turn it on: dwp config enable ${via}`
      : this.#healthOf(account.name).out;
  }
}
