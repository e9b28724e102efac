/* `dwp pool add --global` and `remove --global`: the user's own accounts, which belong to no plan. */

import { resolve } from "node:path";
import { type Account, accountNamed, type Pool, poolPath, whyUnavailable } from "@dwp/pool";
import { globalPoolDir, poolOf, withAccountFields } from "@dwp/pool/internal";
import { AGENT_CLIS } from "@dwp/pool/internal/agent-clis";
import { countOf, orThrow, type Refusal } from "@dwp/wire";
import type { Outcome, Session } from "../../shell/command.ts";
import { usageError } from "../../shell/usage.ts";
import { describeAccount } from "../shared/account-flags.ts";
import { changeOwnPool } from "../shared/accounts.ts";

export const GLOBAL_OPTION = {
  global: { help: "your own accounts, in ~/.dwp/pool.json, which approval gives to each new plan" },
} as const;

export async function addGlobally(
  name: string | undefined,
  fields: Partial<Account>,
  enable: boolean,
  session: Session,
): Promise<Outcome> {
  if (name === undefined) throw usageError("Name the account.", "dwp pool add --global claude");
  const change = (pool: Pool): Pool | Refusal => {
    const isNewVendor = AGENT_CLIS.has(name) && !pool.accounts.some((account) => account.name === name);
    return withAccountFields(pool, name, {
      ...(isNewVendor && { kind: name }),
      ...anchored(fields, session.cwd),
    });
  };
  const { pool, disabled } = await changeOwnPool(change, session, { enable });
  const account = orThrow(accountNamed(pool, name));
  const obstacle = whyUnavailable(account, session.env, session.cwd);
  if (obstacle) session.warn(`${name} cannot start yet: ${obstacle}`);
  const next =
    disabled.length > 0
      ? `dwp pool add --global ${name} --enable`
      : 'dwp plan "GOAL", or for a plan that has no accounts: dwp approve';
  return {
    json: { ...pool, disabled_addons: disabled, next },
    text: [
      `OK: kept ${describeAccount(account)}`,
      summaryOf(pool, session),
      ...disabled.map((via) => `No agent starts until the ${via} addon is enabled.`),
      `Next: ${next}`,
    ].join("\n"),
  };
}

export async function removeGlobally(name: string, session: Session): Promise<Outcome> {
  const { pool } = await changeOwnPool((old) => {
    const gone = orThrow(accountNamed(old, name));
    return poolOf(old.accounts.filter((account) => account !== gone));
  }, session);
  return {
    json: pool,
    text: `OK: removed ${name}\n${summaryOf(pool, session)} Plans that were approved with ${name} keep it.`,
  };
}

/** The account serves every repository, so a program's path cannot stay relative to this one. */
function anchored(fields: Partial<Account>, cwd: string): Partial<Account> {
  const [program = "", ...words] = fields.command ?? [];
  return /^[^/~].*\//.test(program) ? { ...fields, command: [resolve(cwd, program), ...words] } : fields;
}

function summaryOf({ accounts }: Pool, { env }: Session): string {
  return `${poolPath(globalPoolDir(env))} has ${countOf(accounts.length, "account")}.`;
}
