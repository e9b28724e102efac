import { isProcessAlive } from "@dwp/io/process";
import { openPlan } from "@dwp/ledger";
import { depthRefusal, isDelegate } from "@dwp/ledger/rules";
import {
  accountNamed,
  leaseAccount,
  leasesOf,
  NoAccount,
  type PickRequest,
  type Pool,
  pickAccount,
  type ReadOptions,
  readPool,
  releaseLeases,
  surveyPool,
} from "@dwp/pool";
import { capacityLine } from "@dwp/pool/internal";
import { declaredPool } from "@dwp/runner";
import { callerName } from "@dwp/succession";
import { orThrow, Refusal, someOf } from "@dwp/wire";
import { defineCommand, type OptionValues, type Outcome, type Session } from "../../shell/command.ts";
import { usageError } from "../../shell/usage.ts";
import { planRef, READ_OPTIONS } from "../shared/plan.ts";
import { FRESH_OPTION } from "./list.ts";

const OWNER_OPTION = {
  owner: { value: "NAME", help: "who holds the lease; default: DWP_PANE, then HERDR_PANE_ID" },
} as const;

const PICK_OPTIONS = {
  kind: { value: "KIND", help: "only accounts of this kind" },
  exclude: { value: "NAME", repeatable: true, help: "pass over this account" },
  long: { help: "for long work: a measured account before all else" },
  review: { help: "for a review" },
  unlike: {
    value: "NAME",
    help: "prefer another vendor than this account's, as for a review or a successor",
  },
  ...OWNER_OPTION,
  ...FRESH_OPTION,
  ...READ_OPTIONS,
} as const;

const SECONDS_IN: Readonly<Record<string, number>> = { "": 1, s: 1, m: 60, h: 3600, d: 86_400 };

export const pick = defineCommand({
  summary: "Name the account with the most room; takes no lease",
  options: PICK_OPTIONS,
  async run(options, session) {
    const { pool, request, context } = choiceOf(options, undefined, session);
    const owner = callerName(options.owner, session.env);
    const picked = pickAccount(await surveyPool(pool, { ...context, owner }), request);
    if (picked instanceof NoAccount) return noAccount(picked, session);
    const { account, capacity } = picked;
    return {
      json: { account: account.name, kind: account.kind, capacity },
      text: `${account.name}\n${capacityLine(capacity)}`,
    };
  },
});

export const lease = defineCommand({
  summary: "Pick an account and lease it, as one step; the same owner renews",
  args: { "[name]": "only this account" },
  options: {
    ttl: { value: "TIME", help: "how long it lasts, such as 90s, 30m or 4h; default: 4h" },
    pid: { value: "PID", number: "integer", help: "end the lease when this process ends" },
    ...PICK_OPTIONS,
  },
  async run(options, session, [name]) {
    const { pid, ttl } = options;
    if (pid !== undefined && !isProcessAlive(pid)) throw usage(`No process ${pid} is running.`);
    const terms = {
      owner: ownerOf(options.owner, session),
      pid,
      ttlSeconds: ttl === undefined ? undefined : secondsOf(ttl),
    };
    const { pool, request, context } = choiceOf(options, name, session);
    const leased = await leaseAccount(pool, request, { ...context, ...terms });
    if (leased instanceof NoAccount) return noAccount(leased, session);
    const { account, owner, exclusive, expires_at } = leased.lease;
    return {
      json: { account, kind: leased.account.kind, capacity: leased.capacity, owner, exclusive, expires_at },
      text: `OK: leased ${account} to ${owner} until ${expires_at}\n${capacityLine(leased.capacity)}`,
    };
  },
});

export const release = defineCommand({
  summary: "End a lease",
  args: { "[name]": "the account; default: every one that the owner holds" },
  options: { ...OWNER_OPTION, ...READ_OPTIONS },
  async run(options, session, [name]) {
    const owner = ownerOf(options.owner, session);
    // The pool is read even if it is not declared, so that editing it cannot keep a lease from being released.
    const account =
      name === undefined ? undefined : orThrow(accountNamed(readPool(planRef(options, session).dir), name));
    const released = (await releaseLeases(owner, account, session)).map((ended) => name ?? ended.account);
    if (released.length > 0)
      return { json: { owner, released }, text: `OK: released ${released.join(", ")} (${owner})` };
    const holders = account ? leasesOf(account, session).map((held) => held.owner) : [];
    throw new Refusal({
      code: "no_lease",
      message: `${owner} holds no lease${name ? ` on ${name}` : ""}${holders.length > 0 ? `; it is leased to ${someOf(holders)}` : ""}.`,
      next: "dwp pool list",
    });
  },
});

function choiceOf(
  options: OptionValues<typeof PICK_OPTIONS>,
  account: string | undefined,
  session: Session,
): { pool: Pool; request: PickRequest; context: ReadOptions } {
  const plan = openPlan(planRef(options, session));
  const pool = declaredPool(plan);
  const { kind, exclude, long, review, fresh } = options;
  // A mistyped exclusion would hand out the very account that was to be spared.
  for (const name of exclude) orThrow(accountNamed(pool, name));
  const unlike = options.unlike === undefined ? undefined : orThrow(accountNamed(pool, options.unlike));
  return {
    pool,
    request: { account, kind, exclude, long, review, unlike },
    context: { env: session.env, cwd: plan.root, fresh },
  };
}

/** As JSON the refusal also carries `resets_at`, for which the usual error object has no field. */
function noAccount(refusal: NoAccount, session: Session): Outcome {
  if (session.format === "text") throw refusal;
  const { code, message, next, resetsAt = null } = refusal;
  return { json: { error: { code, message, next }, resets_at: resetsAt }, exitCode: 1 };
}

function ownerOf(named: string | undefined, { env }: Session): string {
  if (isDelegate(env)) throw depthRefusal("take or end a lease");
  const owner = callerName(named, env);
  if (owner === undefined) throw usage("A lease needs an owner: pass --owner NAME, or set DWP_PANE.");
  return owner;
}

function secondsOf(typed: string): number {
  const [, count, unit = ""] = /^(\d+)([smhd]?)$/.exec(typed) ?? [];
  const seconds = Number(count) * (SECONDS_IN[unit] ?? 1);
  if (seconds >= 1 && seconds <= 86_400) return seconds;
  throw usage(`--ttl must be from 1s to 24h, not '${typed}'.`);
}

function usage(message: string): Refusal {
  return usageError(message, "dwp pool lease --help");
}
