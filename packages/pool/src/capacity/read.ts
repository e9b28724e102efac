import { digestOf, type Instant, instantOf, orThrow } from "@dwp/wire";
import * as z from "zod/mini";
import { type Account, modelOf, viaOf } from "../account/account.ts";
import type { Env, PoolContext } from "../account/environment.ts";
import { agentCliOf } from "../agent-clis/index.ts";
import {
  bindingWindow,
  hasPassed,
  mergeWindows,
  type Probe,
  type QuotaWindow,
  type Reading,
} from "../descriptor/quota.ts";
import { akCapacity } from "../machine/agentkit.ts";
import { identityOf, loginFolderOf } from "../machine/identity.ts";
import { type StateFile, stateFile } from "../machine/state.ts";
import { programCapacity } from "./program.ts";
import { capacitySettings } from "./settings.ts";
import { type Capacity, capacityOf, type QuotaFacts } from "./verdict.ts";

export interface ReadOptions extends PoolContext {
  /** Asks the source even if its last answer is less than 300 s old. */
  readonly fresh?: boolean | undefined;
}

const CACHE_MS = 300_000;
/** How long an account rests when nothing tells when its limit ends. */
const BLIND_REST_MS = 3600_000;
/** A window this full is taken to be the one that was hit. */
const NEARLY_SPENT_PCT = 25;

const readingSchema: z.ZodMiniType<Reading> = z.object({
  source: z.enum(["ak", "program", "agent"]),
  at: z.string(),
  windows: z.array(
    z.object({ name: z.nullable(z.string()), free_pct: z.number(), resets_at: z.nullable(z.string()) }),
  ),
});

export async function readCapacity(account: Account, options: ReadOptions): Promise<Capacity> {
  return judge(account, await quotaFacts(account, options), options);
}

export function judge(account: Account, facts: QuotaFacts, { env, now = Date.now() }: PoolContext): Capacity {
  return capacityOf(account.name, facts, orThrow(capacitySettings(account, env)), now);
}

export async function quotaFacts(account: Account, options: ReadOptions): Promise<QuotaFacts> {
  const asked = await askSource(account, options);
  const reading = asked.reading ?? reportedReading(account, options.env);
  return { ...asked, reading, restsUntil: restOf(account, options) };
}

/** When the account's rest after a limit ends, if it is resting. */
export function restOf(account: Account, { env, now = Date.now() }: PoolContext): Instant | undefined {
  const model = modelOf(account) ?? "";
  const ofModel = (modelRestFile(account, env).read() ?? []).filter(
    (rest) => rest.asked === model || model.includes(rest.model),
  );
  const rests = [restFile(account, env).read(), ...ofModel.map(({ until }) => until)];
  return rests
    .flatMap((until) => (until && !hasPassed(until, now) ? until : []))
    .sort()
    .at(-1);
}

/** Keeps what an agent CLI said of its quota. */
export function recordReading(
  account: Account,
  windows: readonly QuotaWindow[],
  { env, now = Date.now() }: PoolContext,
): void {
  if (windows.length === 0) return;
  const file = readingFile(account, env, "reported");
  const merged = mergeWindows(file.read()?.windows ?? [], windows);
  file.write({ source: "agent", at: instantOf(now), windows: merged });
}

/** Rests an account that hit a limit, in every plan on this machine, and gives the end of its rest. */
export async function recordLimit(
  account: Account,
  resetsAt: Instant | undefined,
  context: PoolContext,
): Promise<Instant> {
  const { env, now = Date.now() } = context;
  const until =
    resetsAt && !hasPassed(resetsAt, now)
      ? resetsAt
      : likelyReset((await quotaFacts(account, { ...context, fresh: true })).reading, now);
  restFile(account, env).write(until);
  return until;
}

/** Rests only those accounts of this login that use the model: this one, and any that names it. */
export function recordModelLimit(
  account: Account,
  model: string,
  until: Instant,
  { env }: PoolContext,
): Instant {
  const file = modelRestFile(account, env);
  const asked = modelOf(account) ?? "";
  const others = (file.read() ?? []).filter((rest) => rest.model !== model || rest.asked !== asked);
  file.write([...others, { model, asked, until }]);
  return until;
}

/** For the person who knows that a limit has ended. */
export function endRest(account: Account, { env }: PoolContext): void {
  restFile(account, env).write(null);
  modelRestFile(account, env).write([]);
}

function likelyReset(reading: Reading | undefined, now: number): Instant {
  const blind = instantOf(now + BLIND_REST_MS);
  const window = bindingWindow(reading?.windows ?? [], now);
  if (!window?.resets_at) return blind;
  const isSooner = Date.parse(window.resets_at) < Date.parse(blind);
  return isSooner || window.free_pct <= NEARLY_SPENT_PCT ? window.resets_at : blind;
}

async function askSource(account: Account, options: ReadOptions): Promise<QuotaFacts> {
  const { env, fresh = false, now = Date.now() } = options;
  if (account.capacity) return askProgram(account, options, now);
  // agentkit keeps a cache of its own.
  return viaOf(account) === "agentkit" ? factsOf(await akCapacity(account, env, fresh), "ak", now) : {};
}

async function askProgram(account: Account, options: ReadOptions, now: number): Promise<QuotaFacts> {
  const cache = readingFile(account, options.env, digestOf([account.name, account.capacity]).slice(0, 16));
  const cached = options.fresh ? undefined : cache.read();
  if (cached && isCurrent(cached, now)) return { reading: cached };
  const facts = factsOf(await programCapacity(account, options), "program", now);
  if (facts.reading) cache.write(facts.reading);
  return facts;
}

function isCurrent({ at, windows }: Reading, now: number): boolean {
  const age = now - Date.parse(at);
  return age >= 0 && age < CACHE_MS && !windows.some(({ resets_at }) => hasPassed(resets_at, now));
}

function factsOf({ windows, ...rest }: Probe, source: Reading["source"], now: number): QuotaFacts {
  return { ...rest, reading: windows && { source, at: instantOf(now), windows } };
}

function reportedReading(account: Account, env: Env): Reading | undefined {
  const { storedQuota } = agentCliOf(account.kind);
  const folder = storedQuota && viaOf(account) === "direct" && loginFolderOf(account, env);
  return (folder ? storedQuota(folder) : undefined) ?? readingFile(account, env, "reported").read();
}

// Each fact has its own file, so that writers need no lock and a late reading cannot erase a rest.
function readingFile(account: Account, env: Env, name: string): StateFile<Reading> {
  return stateFile(env, `${identityOf(account, env)}/${name}.json`, "quota-reading", readingSchema);
}

function restFile(account: Account, env: Env): StateFile<Instant | null> {
  return stateFile(env, `${identityOf(account, env)}/rest.json`, "quota-rest", z.nullable(z.string()));
}

/** `asked` is the model that the account named, if any. */
function modelRestFile(
  account: Account,
  env: Env,
): StateFile<{ model: string; asked: string; until: Instant }[]> {
  const rests = z.array(z.object({ model: z.string(), asked: z.string(), until: z.string() }));
  return stateFile(env, `${identityOf(account, env)}/model-rests.json`, "model-rests", rests);
}
