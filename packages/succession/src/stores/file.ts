import { mkdirSync, unlinkSync, watch } from "node:fs";
import { join } from "node:path";
import { type LockOptions, listDir, withPlanLock, writeAtomic } from "@dwp/io";
import { prettyJson } from "@dwp/wire";
import { type LeadEntry, leadEntryFormat } from "../rules/record.ts";
import { type Backend, type Grip, LOOK_EVERY_MS } from "./backend.ts";
import { readBinding, writeBinding } from "./binding.ts";
import { grabFile, readHolds } from "./file-holds.ts";
import { holdsDir, leadDir, messagesDir } from "./folder.ts";
import type { Holding } from "./holding.ts";
import { pastSilentMembers } from "./silence.ts";
import { parseStored, readIfPresent, unlessMissing } from "./stored.ts";

/** The store of one machine: files in the plan's `.lead` folder. */
export class FileBackend implements Backend {
  protected readonly planDir: string;
  readonly #dir: string;
  readonly #record: string;
  readonly #holds: string;
  readonly #messages: string;

  constructor(planDir: string) {
    this.planDir = planDir;
    this.#dir = leadDir(planDir);
    this.#record = join(this.#dir, "record.json");
    this.#holds = holdsDir(planDir);
    this.#messages = messagesDir(planDir);
  }

  async readEntry(): Promise<LeadEntry | undefined> {
    const text = readIfPresent(this.#record);
    return text === undefined ? undefined : parseStored(leadEntryFormat(), text, this.#record);
  }

  /**
   * Journal writers check the record under the same lock, so the lead cannot change between a writer's check and its
   * append.
   */
  swapEntry(seen: LeadEntry | undefined, next: LeadEntry, options?: LockOptions): Promise<boolean> {
    return withPlanLock(this.planDir, pastSilentMembers(this.planDir, options), async (lock) => {
      if ((await this.readEntry())?.id !== seen?.id) return false;
      if (!readBinding(this.planDir)) writeBinding(this.planDir, { store: "file" });
      lock.assertHeld();
      await this.writeEntry(next);
      return true;
    });
  }

  async grab(key: string, holding: Holding): Promise<Grip | undefined> {
    return grabFile(this.#holds, key, holding);
  }

  async holdings(): Promise<Map<string, Holding>> {
    const live = readHolds(this.#holds).filter(({ state }) => state === "live");
    return new Map(live.map(({ key, holding }) => [key, holding]));
  }

  async enqueue(queue: string, id: string, text: string): Promise<void> {
    writeAtomic(join(this.#messages, messageName(queue, id)), text, { mode: 0o600 });
  }

  async queued(queue: string): Promise<string[]> {
    return listDir(this.#messages)
      .filter((name) => name.startsWith(messageName(queue, "")))
      .flatMap((name) => readIfPresent(join(this.#messages, name)) ?? []);
  }

  async dequeue(queue: string, id: string): Promise<boolean> {
    const remove = (): true => {
      unlinkSync(join(this.#messages, messageName(queue, id)));
      return true;
    };
    return unlessMissing(remove) ?? false;
  }

  watch(onChange: () => void, signal: AbortSignal): void {
    mkdirSync(this.#messages, { recursive: true });
    for (const dir of [this.#dir, this.#messages]) watch(dir, { signal }, onChange).on("error", onChange);

    // No file changes when a process dies or falls silent.
    let last: string | undefined;
    const timer = setInterval(async () => {
      const now = await this.#fingerprint().catch(() => "unreadable");
      if (now !== last && !signal.aborted) onChange();
      last = now;
    }, LOOK_EVERY_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  protected async writeEntry(entry: LeadEntry): Promise<void> {
    writeAtomic(this.#record, prettyJson(entry));
  }

  async #fingerprint(): Promise<string> {
    return JSON.stringify([
      readIfPresent(this.#record),
      listDir(this.#messages),
      [...(await this.holdings())],
    ]);
  }
}

function messageName(queue: string, id: string): string {
  return `${encodeURIComponent(queue)}+${encodeURIComponent(id)}`;
}
