/* An agent's sandbox may let it reach no store on the network. It uses a folder, and whoever attends it carries the mail. */
import { mkdirSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { listDir } from "@dwp/io";
import { isRefusal } from "@dwp/wire";
import { type Message, Store } from "./store.ts";
import { FileBackend } from "./stores/file.ts";
import { laneDir, messagesDir } from "./stores/folder.ts";

export interface Relay {
  /** What the agent must be able to write. */
  readonly dir: string;
  /** Carries what is left, and removes the folder. It waits for the store, unless `signal` has aborted. */
  close(signal: AbortSignal): Promise<void>;
}

const CARRY_EVERY_MS = 300;

/** Opens the folder of the agent `pane`. `queuesOf` names the queues that it uses, given those messages that it has seen. */
export async function openRelay(
  store: Store,
  planDir: string,
  pane: string,
  queuesOf: (seen: readonly Message[]) => string[],
): Promise<Relay> {
  const home = laneDir(planDir, pane);
  const dir = messagesDir(home);
  mkdirSync(dir, { recursive: true });
  const folder = new Store(home, "file", new FileBackend(home), 0);
  /** The messages that were last in both places. */
  const shared = new Map<string, Message>();

  async function carry(): Promise<true> {
    const written = new Set(listDir(dir).flatMap((name) => /^([^+]+)\+/.exec(name)?.[1] ?? []));
    const here = (
      await Promise.all([...written].map((queue) => folder.inbox(decodeURIComponent(queue))))
    ).flat();
    for (const message of here.filter(({ id }) => !shared.has(id))) {
      await store.deliver(message);
      shared.set(message.id, message);
    }
    for (const message of shared.values()) {
      if (here.some(({ id }) => id === message.id)) continue;
      await store.take(message);
      shared.delete(message.id);
    }
    const queues = new Set(queuesOf([...shared.values()]));
    const there = (await Promise.all([...queues].map((queue) => store.inbox(queue)))).flat();
    for (const message of shared.values()) {
      if (there.some(({ id }) => id === message.id)) continue;
      await folder.take(message);
      shared.delete(message.id);
    }
    const arrived = there.filter(({ id }) => !shared.has(id));
    for (const message of arrived) {
      await folder.deliver(message);
      shared.set(message.id, message);
    }
    return arrived.length > 0 ? carry() : true;
  }

  const carryIfReachable = (): Promise<unknown> =>
    carry().catch((error) => isRefusal(error, "store_unreachable") || Promise.reject(error));
  await carryIfReachable();
  let isOpen = true;
  const carrying = (async (): Promise<void> => {
    for (; isOpen; await sleep(CARRY_EVERY_MS)) await carryIfReachable();
  })();
  // `close` meets the same fault, and throws it.
  const ended = carrying.catch(() => {});

  return {
    dir,
    async close(signal): Promise<void> {
      isOpen = false;
      await ended;
      await (signal.aborted ? carryIfReachable() : store.until(carry, signal));
      rmSync(home, { recursive: true, force: true });
    },
  };
}

/** The queue in which a stub stands for each open ask of `name`. */
export const stubQueueOf = (name: string): string => `asks.${name}`;
