import { type Capability, type Contract, isGranted } from "@dwp/contract";
import type { JournalEvent } from "@dwp/journal";
import { shellTokens } from "@dwp/wire/shell";

/** What a plan's journal shows was really done. The standard's reference holds no run to the declared check. */
export class Practice {
  /** By criterion, then task: the last run that passed, or else the last run. */
  readonly #runs = new Map<string, Map<string, { command: string; passed: boolean }>>();
  readonly #used = new Set<Capability>();

  see(event: JournalEvent): void {
    if (event.type === "delegation") this.#used.add("agent_delegation");
    if (event.type === "resource_sample" && event.trust === "observed")
      this.#used.add("host_adapter_metering");
    // Runs from before a criterion was amended say nothing of its present check.
    if (event.type === "amendment") for (const id of event.evidence_invalidated) this.#runs.delete(id);
    if (event.type !== "gate_run" || event.trust !== "observed") return;

    this.#used.add("gate_command_exec");
    const byTask = this.#runs.get(event.criterion) ?? new Map();
    const passed = event.exit_code === 0;
    if (passed || !byTask.get(event.task)?.passed) byTask.set(event.task, { command: event.command, passed });
    this.#runs.set(event.criterion, byTask);
  }

  /** The contract with the checks that were run and the grants that were used. It only feeds a plan file. */
  applyTo(contract: Contract): Contract {
    const tasks = contract.tasks.map((task) => ({
      ...task,
      gate_intent: task.gate_intent.map(({ criterion, check }) => {
        const ran = this.#runs.get(criterion)?.get(task.id)?.command;
        return { criterion, check: ran === undefined || isRunOf(check, ran) ? check : ran };
      }),
    }));
    const added = [...this.#used].filter((name) => !isGranted(contract, name));
    const permissions = { granted: [...contract.permissions.granted, ...added], not_granted: [] };
    return { ...contract, tasks, permissions };
  }
}

/** A command given as an array is recorded as its words joined, without their quotes. */
function isRunOf(check: string, recorded: string): boolean {
  const words = shellTokens(check).map(({ text }) => text);
  return [check.trim(), words.join(" ")].includes(recorded.trim());
}
