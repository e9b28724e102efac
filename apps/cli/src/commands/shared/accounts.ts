/* How accounts reach a plan that has none: from the user's own pool, or from the agent CLIs on PATH. */
import { homedir } from "node:os";
import { allEnabledAddons, installedAddons, readConfig, setAddon } from "@dwp/config";
import { type Contract, isGranted } from "@dwp/contract";
import { isFile } from "@dwp/io";
import { openPlan, type PlanRef } from "@dwp/ledger";
import { depthRefusal, isDelegate } from "@dwp/ledger/rules";
import { type Account, type Pool, poolPath, type Via, viaOf } from "@dwp/pool";
import { changeGlobalPool, installedAccounts, isShipped, readGlobalPool } from "@dwp/pool/internal";
import { declaredPool } from "@dwp/runner";
import { declarePool } from "@dwp/runner/internal";
import { countOf, isRefusal, Refusal, unlessRefused } from "@dwp/wire";
import type { Session } from "../../shell/command.ts";
import { describeAccount } from "./account-flags.ts";
import { askAtTerminal, confirmAtTerminal, personName } from "./confirm.ts";
import { planRef, stepForPlan } from "./plan.ts";

/** The user's accounts, if this plan may use agents and has never had a pool of its own. */
export function poolToDeclare(dir: string, contract: Contract, { env }: Session): Pool | undefined {
  const pool = takesAccounts(dir, contract) ? readGlobalPool(env) : undefined;
  return pool?.accounts.length ? pool : undefined;
}

/** The accounts of the plan that is named, or of the default plan, if there is one and its pool is declared. */
export function poolOfPlan(plan: string | undefined, session: Session): Pool | undefined {
  return unlessRefused(() => declaredPool(openPlan(planRef({ plan }, session))));
}

export function describePool({ accounts }: Pool): string {
  return `accounts\n${accounts.map((account) => `  ${describeAccount(account)}\n`).join("")}`;
}

/** Changes the user's pool. Keeping an account there is also consent to its addon, unless the user has turned that off. */
export async function changeOwnPool(
  change: (pool: Pool) => Pool | Refusal,
  session: Session,
  { enable = false } = {},
): Promise<{ pool: Pool; disabled: Via[] }> {
  if (isDelegate(session.env)) throw depthRefusal("act for a person");
  const pool = await changeGlobalPool(session.env, change);
  const needed = [...new Set(pool.accounts.map(viaOf))];
  const isOff = (via: Via): boolean => !allEnabledAddons(readConfig()).includes(via);
  // A third party's code runs only on the person's express word.
  const mayEnable = (via: Via): boolean => isShipped(via) || (enable && installedAddons().has(via));
  for (const via of needed.filter(isOff).filter(mayEnable)) {
    await setAddon(homedir(), via, { enabled: true }, { keepExisting: !enable });
    if (!isOff(via)) session.progress(`Enabled the ${via} addon in ~/.dwp/config.json.`);
  }
  return { pool, disabled: needed.filter(isOff) };
}

/** The user's pool. If it is empty, a person at a terminal is offered the CLIs on `PATH` to fill it. */
export async function ownPoolOrOffer(session: Session, afterwards: string): Promise<Pool> {
  const own = readGlobalPool(session.env);
  if (own.accounts.length > 0) return own;
  const found = installedAccounts(session.env, session.cwd);
  const chosen = found.length > 0 ? await chooseAmong(found) : [];
  if (chosen.length === 0) throw noAccounts(found, afterwards);
  const { pool } = await changeOwnPool((old) => ({ ...old, accounts: chosen }), session);
  session.progress(`Kept ${namesOf(chosen)} for all your plans. To change that: dwp pool list --global`);
  return pool;
}

/** Does `act`. If that finds the plan without a pool, offers one, and does it again. */
export async function withAccounts<T>(ref: PlanRef, session: Session, act: () => Promise<T>): Promise<T> {
  try {
    return await act();
  } catch (error) {
    if (!isRefusal(error, "no_account") || !takesAccounts(ref.dir, openPlan(ref).contract)) throw error;
  }
  const approve = stepForPlan("dwp approve", ref.dir, session);
  const pool = await ownPoolOrOffer(session, approve);
  const question = `${describePool(pool)}Let this plan use ${countOf(pool.accounts.length, "account")}?`;
  if (!(await confirmAtTerminal(question, session))) {
    const message = `The plan was approved without your accounts: ${namesOf(pool.accounts)}.`;
    throw new Refusal({ kind: "denied", code: "no_account", message, next: approve });
  }
  await declarePool(ref, () => pool, { authority: await personName(session), confirmed: true });
  return act();
}

function takesAccounts(dir: string, contract: Contract): boolean {
  return isGranted(contract, "agent_delegation") && !isFile(poolPath(dir));
}

async function chooseAmong(found: readonly Account[]): Promise<Account[]> {
  const some = found.length > 1 ? ", or some of their names" : "";
  const reply = await askAtTerminal(
    `dwp has no accounts yet, and found ${namesOf(found)} on your PATH.\nUse ${found.length > 1 ? "them" : "it"} for your plans? [y/N${some}] `,
  );
  const words = reply?.toLowerCase().split(/[\s,]+/) ?? [];
  return found.filter(({ name }) => /^y(es)?$/.test(words[0] ?? "") || words.includes(name));
}

function noAccounts(found: readonly Account[], afterwards: string): Refusal {
  const add = found[0] ? `dwp pool add --global ${found[0].name}` : "dwp pool add --global NAME --kind KIND";
  return new Refusal({
    kind: "denied",
    code: "no_account",
    message: `The pool has no account that takes work. ${found[0] ? `On your PATH: ${namesOf(found)}.` : "No agent CLI is on your PATH."}`,
    next: `${add}, then ${afterwards}`,
  });
}

const namesOf = (accounts: readonly Account[]): string => accounts.map(({ name }) => name).join(", ");
