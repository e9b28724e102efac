import { randomBytes } from "node:crypto";
import { cut, type Instant, instantOf, type Json, printable, Refusal } from "@dwp/wire";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { Hold } from "./hold.ts";
import { addressOf, checkedAddress } from "./rules/caller.ts";
import type { LeadRecord } from "./rules/record.ts";
import { type Backend, MEMBER } from "./stores/backend.ts";
import { isRemote } from "./stores/binding.ts";
import { isOfThisMachine } from "./stores/owner.ts";
import { waitUntil } from "./wait.ts";

const ROLES = ["lead", "standby", "worker"] as const;
export type Role = (typeof ROLES)[number];

export interface Holder {
  readonly name: string;
  readonly host: string;
  readonly pid: number;
  /** It runs on this machine. */
  readonly isHere: boolean;
  readonly value: Json;
}

export interface Member extends Holder {
  /** What it came as. The lead record says who leads now. */
  readonly role: Role;
}

export interface Message {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  /** Two kinds have a meaning here: an `ask` counts as open until it is taken, and `lead` is a lead notice. */
  readonly kind: string;
  readonly body: Json;
  readonly sent_at: Instant;
}

const MESSAGE_SCHEMA = "dwp/message/v1";
const MAX_MESSAGE_BYTES = 256 * 1024;
let posted = 0;

/** What the processes of one plan share, alike on every store. A failed call is a `store_unreachable` refusal. */
export class Store {
  /** `file`, `herdr` or a URL. */
  readonly url: string;
  readonly planDir: string;
  /** The plan's epoch when the store was opened. A release from before then sends no standby or worker away. */
  readonly firstEpoch: number;
  /** @internal */
  readonly backend: Backend;
  readonly #ttlSeconds: number;

  /** @internal Use `openStore`. */
  constructor(planDir: string, url: string, backend: Backend, firstEpoch: number, ttlSeconds = 7) {
    this.planDir = planDir;
    this.url = url;
    this.firstEpoch = firstEpoch;
    this.backend = backend;
    this.#ttlSeconds = ttlSeconds;
  }

  /** Clones on other machines see the same record, members and queues. */
  get spansMachines(): boolean {
    return isRemote(this.url);
  }

  async record(): Promise<LeadRecord | undefined> {
    return (await this.backend.readEntry())?.record;
  }

  /** Shows this process as alive under `name`, with a small value for the others to read. */
  async enter(name: string, role: Role, value: Json = null): Promise<Presence> {
    const address = checkedAddress(name);
    const hold = await Hold.take(this.backend, `${MEMBER}${address}`, { role, value }, this.#ttlSeconds);
    if (!hold)
      throw nameInUse(
        address,
        (await this.members()).find((member) => member.name === address),
      );
    return {
      signal: hold.signal,
      assertHeld: () => hold.assertHeld(),
      update: (next) => hold.update({ role, value: next }),
      release: () => hold.release(),
    };
  }

  /** The processes that are alive. */
  async members(): Promise<Member[]> {
    const holders = await this.#holders(MEMBER);
    return holders.flatMap((holder) =>
      isHeartbeat(holder.value) ? { ...holder, role: holder.value.role, value: holder.value.value } : [],
    );
  }

  /** An exclusive lease among the plan's processes, on any machine. Nothing if another has it. */
  lease(name: string, value: Json = null): Promise<Presence | undefined> {
    return Hold.take(this.backend, `lease/${name}`, value, this.#ttlSeconds);
  }

  leases(): Promise<Holder[]> {
    return this.#holders("lease/");
  }

  /** The message waits in the recipient's queue, through any crash, until it is taken. */
  async post({ from, to, kind, body }: Omit<Message, "id" | "sent_at">): Promise<Message> {
    posted += 1;
    // The file store orders a queue by these ids.
    const id = `${Date.now().toString(36)}${posted.toString(36).padStart(4, "0")}${randomBytes(4).toString("hex")}`;
    const message = {
      id,
      from: addressOf(from),
      to: checkedAddress(to),
      kind,
      body,
      sent_at: instantOf(Date.now()),
    };
    await this.deliver(message);
    return message;
  }

  /** Queues a message as it is, id and all. */
  async deliver(message: Message): Promise<void> {
    const text = JSON.stringify({ schema: MESSAGE_SCHEMA, message });
    if (Buffer.byteLength(text) > MAX_MESSAGE_BYTES) {
      throw new Refusal({
        code: "limit_exceeded",
        message: `A message holds at most ${MAX_MESSAGE_BYTES / 1024} KiB.`,
        next: "Put the text in a file, and send its path.",
      });
    }
    await this.backend.enqueue(message.to, message.id, text);
  }

  /** The messages that wait for `name`, oldest first. Take each after acting on it, and none is lost to a crash. */
  async inbox(name: string): Promise<Message[]> {
    return (await this.backend.queued(addressOf(name))).map((text) => parseMessage(text, name));
  }

  /** Removes a message from its queue. False if it had been taken already. */
  take({ to, id }: Pick<Message, "to" | "id">): Promise<boolean> {
    return this.backend.dequeue(addressOf(to), id);
  }

  /** Calls `onChange` when the record, a queue, a member or a lease may have changed, until `signal` aborts. */
  watch(onChange: () => void, signal: AbortSignal): void {
    if (!signal.aborted) this.backend.watch(onChange, signal);
  }

  /** Runs `check` now and after each change, through any outage, until it gives a value or `signal` aborts. */
  until<T>(check: () => Promise<T | undefined>, signal?: AbortSignal): Promise<T | undefined> {
    return waitUntil(this.backend, check, signal);
  }

  async #holders(prefix: string): Promise<Holder[]> {
    return [...(await this.backend.holdings())]
      .filter(([key]) => key.startsWith(prefix))
      .map(([key, { owner, value }]) => ({
        name: key.slice(prefix.length),
        host: owner.host,
        pid: owner.pid,
        isHere: isOfThisMachine(owner),
        value,
      }));
  }
}

export type Presence = Pick<Hold, "signal" | "assertHeld" | "update" | "release">;

const isHeartbeat = lazyGuard(() => z.object({ role: z.enum(ROLES), value: z.custom<Json>() }));

export const isMessage: (value: unknown) => value is Message = lazyGuard<Message>(() =>
  z.object({
    // It becomes part of a file's name.
    id: z.string().check(z.regex(/^\w+$/)),
    from: z.string(),
    to: z.string(),
    kind: z.string(),
    body: z.custom<Json>(),
    sent_at: z.custom<Instant>((value) => typeof value === "string"),
  }),
);

const isQueuedMessage = lazyGuard(() =>
  z.object({ schema: z.literal(MESSAGE_SCHEMA), message: z.custom<Message>(isMessage) }),
);

/** The code is not `store_unreachable`, because waiting for the store would never fix this. */
function parseMessage(text: string, recipient: string): Message {
  const queued = parseIfValid(text, isQueuedMessage);
  if (queued) return queued.message;
  throw new Refusal({
    code: "invalid_message",
    message: `A message that waits for ${recipient} is damaged. It begins: ${printable(cut(text, 80))}`,
    next: "Delete it from the plan's store, and send it again.",
  });
}

function nameInUse(name: string, holder: Holder | undefined): Refusal {
  return new Refusal({
    kind: "denied",
    code: "name_in_use",
    message: `A process named ${name} is at work on this plan${holder ? ` (pid ${holder.pid} on ${holder.host})` : ""}.`,
    next: "Stop it, or give this one another name with --as NAME.",
  });
}
