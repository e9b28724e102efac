import { describeCapacity } from "@dwp/handoff/internal";
import { defineStatement } from "@dwp/journal/internal";
import { openEscalations } from "@dwp/ledger";
import { isCircumstance } from "@dwp/ledger/queries";
import type { Capacity, CapacityVerdict, NoAccount } from "@dwp/pool";
import * as z from "zod/mini";
import type { Lead } from "../context.ts";
import { execute } from "../effects/executor.ts";
import type { RunView } from "../options.ts";
import { record } from "../rules/effects.ts";
import type { Situation } from "../rules/moves.ts";
import { laneTakenBy, ownerOf } from "../rules/step.ts";
import { LiveView } from "./live-view.ts";

/** An account's verdict has changed. `successor` is whom a lead on that account has named. */
const capacitySeen = defineStatement("capacity", () =>
  z.object({
    account: z.string(),
    verdict: z.string(),
    headroom_pct: z.nullable(z.number()),
    resets_at: z.nullish(z.string()),
    successor: z.optional(z.string()),
  }),
);

const LANES_SETTLE_MS = 1000;

/** Keeps the trail, the lead record and the person up to date with what the lead sees, saying each thing once. */
export class Reporter {
  readonly #lead: Lead;
  readonly #view: LiveView;
  readonly #verdicts = new Map<string, `${CapacityVerdict} ${string}`>();
  readonly #reported = new Set<number>();
  #lanes: readonly string[] | undefined;
  #listing: NodeJS.Timeout | undefined;
  #waitingFor: string | undefined;

  constructor(lead: Lead) {
    this.#lead = lead;
    this.#view = new LiveView(lead);
  }

  async report(
    { plan, staff, standbys, running: steps }: Situation,
    running: RunView["running"],
  ): Promise<void> {
    const { say } = this.#lead;
    for (const { capacity } of staff.accounts) {
      const isOwnAndLow = capacity.account === staff.reserved && capacity.verdict === "low";
      await this.#noteCapacity(capacity, isOwnAndLow ? standbys[0] : undefined);
    }
    for (const { seq, task, topic, class: name, question } of openEscalations(plan)) {
      if (!this.#reported.has(seq) && !isCircumstance(topic))
        say("escalation", `blocked ${name}: ${question}`, task);
      this.#reported.add(seq);
    }
    this.#listLanes(
      steps.filter((step) => laneTakenBy(step) === "lane").map((step) => ownerOf(step).slice(0, 128)),
    );
    this.#view.see({ plan, running, accounts: staff.accounts, standbys });
  }

  noteWait(why: NoAccount | undefined): void {
    if (why && why.message !== this.#waitingFor) this.#lead.say("notice", `waiting: ${why.message}`);
    this.#waitingFor = why?.message;
    this.#view.waitFor(why?.message);
  }

  /** Each change of the lead record wakes every process of the plan, so changes that come close together go as one. */
  #listLanes(lanes: readonly string[]): void {
    const { leadership, signal } = this.#lead;
    if (this.#lanes?.join() === lanes.join()) return;
    this.#lanes = lanes;
    this.#listing ??= setTimeout(() => {
      this.#listing = undefined;
      // The list is only for those who look; a store that fails is noticed by the next step.
      if (!signal.aborted) leadership.refresh({ lanes: this.#lanes }).catch(() => {});
    }, LANES_SETTLE_MS).unref();
  }

  async #noteCapacity(capacity: Capacity, successor: string | undefined): Promise<void> {
    const { account, verdict, headroom_pct, resets_at } = capacity;
    const earlier = this.#verdicts.get(account) ?? "unknown ";
    this.#verdicts.set(account, `${verdict} ${successor ?? ""}`);
    if (this.#verdicts.get(account) === earlier) return;
    await execute(this.#lead, [
      record(capacitySeen.draft({ account, verdict, headroom_pct, resets_at, successor })),
    ]);
    if (verdict !== "low" && verdict !== "critical") return;
    this.#lead.say(
      "notice",
      `${account}: ${describeCapacity(capacity)}${successor ? `; ${successor} is named as successor` : ""}`,
    );
  }
}
