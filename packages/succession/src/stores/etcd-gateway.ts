import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { digestOf, Refusal } from "@dwp/wire";
import { linesOf } from "@dwp/wire/internal";
import { storeUnreachable } from "../rules/refusals.ts";
import { STORE_FILE } from "./binding.ts";
import { EtcdError, type Reply, replyOf } from "./etcd-reply.ts";

export const NOT_FOUND = 5;
const UNAUTHENTICATED = 16;
/** Invalid argument, permission denied, failed precondition: every member would say the same. */
const FINAL = [3, 7, 9];
/** Any change to its users or roles outdates every JWT token, and etcd calls that an invalid argument. */
const STALE_TOKEN = /revision of auth store is old/;
const CONNECTION_FAULT = /^(ECONN|EHOST|ENET|ENOTFOUND|EAI_AGAIN|EPIPE|ETIMEDOUT|ABORT_ERR)/;

// Short enough to try two silent members, and then a live one, before a hold's deadline.
const ATTEMPT_MS = 1500;
// Long enough to outlast an election.
const PATIENCE_MS = 4000;

const SETTINGS = ["USER", "PASSWORD", "CACERT", "CERT", "KEY"].map((name) => `DWP_ETCD_${name}`);
const gateways = new Map<string, Gateway>();

/** Every journal write asks the store, and should neither sign in again nor wait on a member known to be silent. */
export function gatewayTo(
  url: string,
  endpoints: readonly string[],
  env: NodeJS.ProcessEnv,
  cluster?: string,
): Gateway {
  const key = digestOf([url, cluster, SETTINGS.map((name) => env[name])]);
  const gateway = gateways.get(key) ?? new Gateway(url, endpoints, env, cluster);
  if (cluster !== undefined) gateways.set(key, gateway);
  return gateway;
}

/** A client of etcd's JSON gateway that moves on to the next member when one fails. */
export class Gateway {
  /** The cluster's id: the one that the plan remembers, else the first to answer. */
  cluster: string | undefined;
  readonly #url: string;
  readonly #endpoints: readonly string[];
  readonly #env: NodeJS.ProcessEnv;
  #turn = 0;
  #turnEnd = new AbortController();
  #token: string | undefined;

  constructor(url: string, endpoints: readonly string[], env: NodeJS.ProcessEnv, cluster?: string) {
    this.#url = url;
    this.#endpoints = endpoints;
    this.#env = env;
    this.cluster = cluster;
  }

  /** A request that timed out may still have been applied, so each must be safe to repeat. */
  async call(path: string, body: object): Promise<Reply> {
    const deadline = performance.now() + PATIENCE_MS;
    const faults = new Map<string, string>();
    for (let attempt = 1; ; attempt += 1) {
      const turn = this.#turn;
      const endpoint = this.#endpoint;
      try {
        await this.#signIn();
        return await this.#once(path, body);
      } catch (error) {
        if (error instanceof Refusal || (error instanceof EtcdError && error.status === NOT_FOUND))
          throw error;
        const isStale =
          error instanceof EtcdError && (error.status === UNAUTHENTICATED || STALE_TOKEN.test(error.message));
        if (!isStale && error instanceof EtcdError && FINAL.includes(error.status))
          throw this.#refused(error);
        faults.set(endpoint, faultOf(error as Error));
        if (isStale) this.#token = undefined;
        else this.#leave(turn);
        if (attempt % this.#endpoints.length !== 0) continue;
        if (performance.now() > deadline && attempt > 1) throw this.#unreachable(faults, error as Error);
        await sleep(200);
      }
    }
  }

  /** The replies to a streaming request, until `signal` aborts or the client leaves this member. */
  async *stream(path: string, body: object, signal: AbortSignal): AsyncGenerator<Reply> {
    const stop = new AbortController();
    for (const source of [signal, this.#turnEnd.signal]) {
      source.addEventListener("abort", () => stop.abort(), { signal: stop.signal });
    }
    try {
      await this.#signIn();
      signal.throwIfAborted();
      for await (const reply of this.#replies(path, body, stop.signal)) {
        // A stream is cancelled for a stale token, so the next one signs in again.
        if (reply.canceled) this.#token = undefined;
        yield reply;
      }
    } finally {
      stop.abort();
    }
  }

  get #endpoint(): string {
    return this.#endpoints[this.#turn % this.#endpoints.length] as string;
  }

  /** Requests that fail together move the client on once. */
  #leave(turn: number): void {
    if (turn !== this.#turn) return;
    this.#turn += 1;
    this.#turnEnd.abort();
    this.#turnEnd = new AbortController();
  }

  async #signIn(): Promise<void> {
    const { DWP_ETCD_USER: name, DWP_ETCD_PASSWORD: password } = this.#env;
    if (name) this.#token ??= (await this.#once("auth/authenticate", { name, password })).token;
  }

  async #once(path: string, body: object): Promise<Reply> {
    const replies = [];
    for await (const reply of this.#replies(path, body, AbortSignal.timeout(ATTEMPT_MS))) replies.push(reply);
    if (!replies[0]) throw new Error("no answer");
    return replies[0];
  }

  async *#replies(path: string, body: object, signal: AbortSignal): AsyncGenerator<Reply> {
    const url = `${this.#endpoint}/v3/${path}`;
    const { request } = url.startsWith("https:") ? await import("node:https") : await import("node:http");
    // With this header, a member that has lost its quorum fails the request instead of sitting on it.
    const headers = { "Grpc-Metadata-hasleader": "true", ...(this.#token && { Authorization: this.#token }) };
    const tls = url.startsWith("https:") && this.#certificates();
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, { method: "POST", headers, signal, ...tls }, resolve)
        .on("error", reject)
        .end(JSON.stringify(body));
    });
    for await (const line of linesOf(response)) {
      if (line.startsWith("CommonName of client")) throw this.#certificateRefused(line);
      yield this.#checked(replyOf(line));
    }
  }

  #certificates(): { ca?: Buffer; cert?: Buffer; key?: Buffer } {
    const read = (name: string): Buffer | undefined => {
      const path = this.#env[name];
      try {
        return path ? readFileSync(path) : undefined;
      } catch (error) {
        throw storeUnreachable(this.#url, (error as Error).message, `Correct ${name}.`);
      }
    };
    return { ca: read("DWP_ETCD_CACERT"), cert: read("DWP_ETCD_CERT"), key: read("DWP_ETCD_KEY") };
  }

  #checked(reply: Reply): Reply {
    const cluster = reply.header.cluster_id;
    this.cluster ??= cluster;
    if (cluster === undefined || cluster === this.cluster) return reply;
    throw storeUnreachable(
      this.#url,
      `it is etcd cluster ${cluster}, and this plan's is ${this.cluster}`,
      `Name the plan's cluster in DWP_STORE. If that is gone for good, stop every lead and delete the plan's ${STORE_FILE}.`,
    );
  }

  #refused({ message }: EtcdError): Refusal {
    return storeUnreachable(
      this.#url,
      message,
      "Check DWP_ETCD_USER and DWP_ETCD_PASSWORD, and that the user may read and write the keys under dwp/.",
    );
  }

  #certificateRefused(words: string): Refusal {
    return storeUnreachable(
      this.#url,
      `it refused the client's certificate: ${words}`,
      "Set DWP_ETCD_CERT to a certificate with no common name, and sign in with DWP_ETCD_USER and DWP_ETCD_PASSWORD.",
    );
  }

  #unreachable(faults: ReadonlyMap<string, string>, last: NodeJS.ErrnoException): Refusal {
    const isOutage = last instanceof EtcdError || CONNECTION_FAULT.test(last.code ?? "");
    return storeUnreachable(
      this.#url,
      [...faults].map(([endpoint, fault]) => `${new URL(endpoint).host}: ${fault}`).join("; "),
      isOutage
        ? "Check the addresses, and that most of the cluster's members are up; then run the command again."
        : "Check the address and its scheme (etcds:// is TLS), and DWP_ETCD_CACERT, DWP_ETCD_CERT and DWP_ETCD_KEY.",
    );
  }
}

function faultOf(error: NodeJS.ErrnoException): string {
  return error.code === "ABORT_ERR" ? "no answer in time" : error.message.trim() || (error.code ?? "failed");
}
