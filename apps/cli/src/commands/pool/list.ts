import { openPlan } from "@dwp/ledger";
import { declaredPoolOf } from "@dwp/ledger/queries";
import { depthRefusal, isDelegate } from "@dwp/ledger/rules";
import { accountNamed, type Candidate, type Lease, leasesOf, restOf, surveyPool, viaOf } from "@dwp/pool";
import { endRest, readGlobalPool } from "@dwp/pool/internal";
import { declaredPool } from "@dwp/runner";
import { orThrow } from "@dwp/wire";
import { defineCommand } from "../../shell/command.ts";
import { planRef, READ_OPTIONS } from "../shared/plan.ts";
import { columns } from "../shared/style.ts";
import { GLOBAL_OPTION } from "./global.ts";

export const FRESH_OPTION = {
  fresh: { help: "ask each source again, even within 300 s of its last answer" },
} as const;

export const list = defineCommand({
  summary: "Show each account's capacity and leases",
  options: { ...FRESH_OPTION, ...GLOBAL_OPTION, ...READ_OPTIONS },
  async run(options, session) {
    const plan = options.global ? undefined : openPlan(planRef(options, session));
    const context = { env: session.env, cwd: plan?.root ?? session.cwd, fresh: options.fresh };
    const candidates = await surveyPool(plan ? declaredPool(plan) : readGlobalPool(session.env), context);
    const rows = candidates.map((candidate) => ({ candidate, leases: leasesOf(candidate.account, context) }));
    const accounts = rows.map(({ candidate: { account, capacity, unavailable = null }, leases }) => ({
      ...account,
      via: viaOf(account),
      capacity_command: account.capacity,
      capacity,
      unavailable,
      leases: leases.map(({ owner, exclusive, expires_at }) => ({ owner, exclusive, expires_at })),
    }));
    const table = columns([
      ["NAME", "KIND", "VIA", "CAPACITY", "NOTES"],
      ...rows.map(({ candidate, leases }) => cellsOf(candidate, leases)),
    ]);
    return {
      json: { accounts, confirmed: (plan && declaredPoolOf(plan)?.confirmed) ?? false },
      text:
        rows.length > 0
          ? table
          : `The pool is empty.\nNext: dwp pool add ${plan ? "" : "--global "}NAME --kind claude`,
    };
  },
});

export const wake = defineCommand({
  summary: "End an account's rest, when you know that its limit is over",
  args: { "<name>": "the account" },
  options: READ_OPTIONS,
  async run(options, session, [name = ""]) {
    if (isDelegate(session.env)) throw depthRefusal("act for a person");
    const account = orThrow(accountNamed(declaredPool(openPlan(planRef(options, session))), name));
    const until = restOf(account, session);
    if (until) endRest(account, session);
    return {
      json: { account: name, was_resting_until: until ?? null },
      text: until ? `OK: ${name} no longer rests until ${until}` : `${name} was not resting`,
    };
  },
});

function cellsOf({ account, capacity, unavailable }: Candidate, leases: readonly Lease[]): string[] {
  const { verdict, headroom_pct, resets_at, source, capped, reason } = capacity;
  const notes = [
    account.role,
    account.model,
    account.tier && `tier ${account.tier}`,
    unavailable ? `cannot start: ${unavailable}` : reason,
    capped && "capped by AGENTKIT_CAPACITY_CAP",
    resets_at && `${source === "limit" ? "hit its limit, rests until" : "resets"} ${resets_at}`,
    leases.length > 0 && `leased to ${leases.map(({ owner }) => owner).join(", ")}`,
  ];
  const room = headroom_pct === null ? verdict : `${verdict} ${Math.floor(headroom_pct)}%`;
  return [account.name, account.kind, viaOf(account), room, notes.filter(Boolean).join("; ")];
}
