import { existsSync } from "node:fs";
import { join } from "node:path";
import { findSecret, readJsonFile, writeAtomic } from "@dwp/io";
import { describeProblems, type JsonDocument, orThrow, prettyJson, Refusal } from "@dwp/wire";
import { type Account, EMPTY_POOL, type Pool, poolOf, viaOf } from "../account/account.ts";
import { poolProblems } from "./problems.ts";

export const poolPath = (planDir: string): string => join(planDir, "pool.json");

/** The file as it is, declared or not. With no file the pool is empty. */
export function readPool(planDir: string): Pool {
  if (!existsSync(poolPath(planDir))) return EMPTY_POOL;
  const document = readJsonFile(poolPath(planDir));
  return orThrow(checkPool(document.value, document));
}

export function writePool(planDir: string, pool: Pool): void {
  writeAtomic(poolPath(planDir), prettyJson(pool));
}

/** The pool with this account added, or in the place of the one of its name. */
export function withAccount(pool: Pool, account: Account): Pool | Refusal {
  const index = pool.accounts.findIndex(({ name }) => name === account.name);
  const accounts = index < 0 ? [...pool.accounts, account] : pool.accounts.with(index, account);
  return checkPool(poolOf(accounts));
}

/** A known account keeps the fields that were not given, unless its kind or its transport changes. */
export function withAccountFields(pool: Pool, name: string, fields: Partial<Account>): Pool | Refusal {
  const old = pool.accounts.find((account) => account.name === name);
  const kind = fields.kind ?? old?.kind;
  if (kind === undefined)
    return new Refusal({
      kind: "usage",
      code: "usage",
      message: `The new account ${name} needs --kind.`,
      next: "dwp pool add NAME --kind KIND [-- PROGRAM...]",
    });
  const isSameSort = old?.kind === kind && viaOf(old) === (fields.via ?? viaOf(old));
  return withAccount(pool, { ...(isSameSort ? old : {}), ...fields, name, kind });
}

function checkPool(value: unknown, document?: JsonDocument): Pool | Refusal {
  // First, because a message about a field's shape would quote its value.
  const secret = findSecret(value, "pool");
  if (secret) {
    return new Refusal({
      code: "secret_found",
      message: `${secret.where} carries ${secret.label}; a pool names variables, never their values.`,
      next: "Keep the value in an environment variable, and name that in env_from (--env-from).",
    });
  }
  const problems = poolProblems(value);
  if (problems.length === 0) return value as Pool;
  const fields = problems.map((problem) =>
    document ? problem : { ...problem, path: problem.path.slice(2) },
  );
  const lines = describeProblems(document ? "pool" : "", fields, document).map((line) => `\n  ${line}`);
  return new Refusal({
    code: "invalid_pool",
    kind: document ? "error" : "usage",
    message: `${document ? "The pool" : "The account"} is not valid:${lines.join("")}`,
    next: document ? "Correct the file, then run: dwp pool add --from-file" : "dwp pool add --help",
  });
}
