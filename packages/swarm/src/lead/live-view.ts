import { DEFAULT_LANES } from "@dwp/cluster/internal";
import { redactSecrets } from "@dwp/io";
import { type Live, writeLive } from "@dwp/runner/internal/watch";
import { instantOf } from "@dwp/wire";
import { type Lead, readPlan } from "../context.ts";
import type { RunView } from "../options.ts";
import { liveQueue, liveSteps, type Setup, type TimedStep } from "../rules/live.ts";
import { gateOwnerOf } from "../state/merge-queue.ts";

type Sight = Pick<RunView, "plan" | "accounts" | "standbys"> & { readonly running: readonly TimedStep[] };

/** The view is written at most this often, however often the lead looks at the plan. */
const SETTLE_MS = 100;

/** Shows what the lead is doing to its caller, and to `dwp status` and `dwp ui` in other processes. */
export class LiveView {
  readonly #lead: Lead;
  readonly #since = instantOf(Date.now());
  /** By the owner of the workspace. */
  readonly #setups = new Map<string, Omit<Setup, "task">>();
  #sight: Sight;
  #waiting: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(lead: Lead) {
    this.#lead = lead;
    this.#sight = { plan: readPlan(lead.ref), accounts: [], standbys: [], running: [] };
    lead.workspaces.onSetup = (owner, command) => {
      if (command === undefined) this.#setups.delete(owner);
      else this.#setups.set(owner, { command: redactSecrets(command, lead.ref.env), since: Date.now() });
      // With no delay, so that `dwp status` names the command as soon as it runs.
      this.#show();
    };
    this.#show();
  }

  see(sight: Sight): void {
    this.#sight = sight;
    this.waitFor(undefined);
  }

  waitFor(reason: string | undefined): void {
    this.#waiting = reason;
    this.#timer ??= setTimeout(() => this.#show(), SETTLE_MS).unref();
  }

  #show(): void {
    const { ref, options, leadership, queue, signal } = this.#lead;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (signal.aborted) return;
    const { plan, running, accounts, standbys } = this.#sight;
    const tasks = running.flatMap(({ step }) => step.task?.id ?? []);
    const setups = [...this.#setups].map(([owner, setup]) => ({
      ...setup,
      task: tasks.find((id) => owner === id || owner === gateOwnerOf(id)),
    }));
    const live: Live = {
      epoch: leadership.caller.epoch,
      since: this.#since,
      lanes: options.lanes ?? DEFAULT_LANES,
      steps: liveSteps(plan, running, setups),
      queue: liveQueue(queue.entries),
      waiting: this.#waiting,
    };
    writeLive(ref.dir, live);
    options.onView?.({ plan, epoch: live.epoch, running, accounts, standbys, live });
  }
}
