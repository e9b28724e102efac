import { relative, resolve } from "node:path";
import { readStdin, readText } from "@dwp/io";
import { type Material, planGoal, type Spent } from "@dwp/planner";
import { accountNamed, type Pool } from "@dwp/pool";
import { installedAccounts, readGlobalPool } from "@dwp/pool/internal";
import { countOf, orThrow } from "@dwp/wire";
import { defineCommand, type Session } from "../shell/command.ts";
import { usageError } from "../shell/usage.ts";
import { ownPoolOrOffer, poolOfPlan } from "./shared/accounts.ts";
import { proposedOutcome } from "./shared/proposed.ts";

export const command = defineCommand({
  summary: "Have an agent study the repository and write a plan, or an edit of the current one",
  args: { "<goal...>": "what you want, in your own words" },
  options: {
    from: { value: "FILE", repeatable: true, help: "notes, a ticket or a Markdown plan; - reads stdin" },
    account: { value: "NAME", help: "who plans; default: the best of your accounts" },
    out: { value: "FILE", help: "where to write; default: plan.yaml, or plan.proposed.yaml for an edit" },
    plan: {
      value: "PLAN",
      help: "edit this plan; default: the planner judges whether the goal extends the newest",
    },
  },
  async run({ from, account, out, plan }, session, words) {
    const goal = words.join(" ").trim();
    if (goal === "")
      throw usageError("Say what you want.", 'dwp plan "Add a --json flag to the export command"');
    const material = await materialFrom(from, session);
    const pool = await poolFor({ account, plan }, session);
    const { cwd, env, progress } = session;
    const signal = session.interruption();
    const planned = await planGoal({
      goal,
      material,
      pool,
      account,
      out,
      plan,
      cwd,
      env,
      signal,
      onProgress: progress,
    });
    return proposedOutcome(planned, session, { text: describeSpent(planned.spent), json: planned.spent });
  },
});

async function materialFrom(files: readonly string[], { cwd }: Session): Promise<Material[]> {
  const material: Material[] = [];
  for (const file of new Set(files)) {
    const name = file === "-" ? "stdin" : relative(cwd, resolve(cwd, file));
    const text = file === "-" ? await readStdin() : readText(resolve(cwd, file));
    if (text.trim() === "")
      throw usageError(`${name} is empty.`, `Give it some text, or leave out --from ${file}.`);
    material.push({ name, text });
  }
  return material;
}

/** The user's own accounts, else those of the plan at hand. Naming an installed CLI is consent enough for one reader. */
async function poolFor(
  { account, plan }: { account?: string; plan?: string },
  session: Session,
): Promise<Pool> {
  const pools = [readGlobalPool(session.env), poolOfPlan(plan, session) ?? []].flat();
  const known = pools.find(({ accounts }) => accounts.some(({ name }) => (account ?? name) === name));
  if (known) return known;
  if (account === undefined) return ownPoolOrOffer(session, "run this again");
  const [own] = pools as [Pool];
  const reachable = { ...own, accounts: [...own.accounts, ...installedAccounts(session.env, session.cwd)] };
  return { ...own, accounts: [orThrow(accountNamed(reachable, account))] };
}

function describeSpent({ account, turns, tokens, costUsd }: Spent): string {
  const amounts = [tokens && `${tokens.toLocaleString("en")} tokens`, costUsd && `${costUsd.toFixed(2)} USD`];
  return `Planning took ${[`${countOf(turns, "turn")} of ${account}`, ...amounts].filter(Boolean).join(", ")}.`;
}
