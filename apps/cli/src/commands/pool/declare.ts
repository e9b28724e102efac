import { allEnabledAddons, readConfig } from "@dwp/config";
import { isGranted } from "@dwp/contract";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import {
  type Account,
  accountNamed,
  type Pool,
  poolDigest,
  poolPath,
  readPool,
  type Via,
  viaOf,
  whyUnavailable,
} from "@dwp/pool";
import {
  anchorProgram,
  isShipped,
  poolOf,
  strayKeyNotice,
  untrackedScriptWarnings,
  withAccountFields,
} from "@dwp/pool/internal";
import { isPoolDeclared } from "@dwp/runner";
import { declarePool } from "@dwp/runner/internal";
import { countOf, orThrow, Refusal } from "@dwp/wire";
import { defineCommand, type Session } from "../../shell/command.ts";
import { usageError } from "../../shell/usage.ts";
import { ACCOUNT_OPTIONS, accountFields, describeAccount } from "../shared/account-flags.ts";
import { switchAddon } from "../shared/addons.ts";
import { askAtTerminal, confirmAtTerminal, personName } from "../shared/confirm.ts";
import { planRef, stepForPlan, WRITE_OPTIONS } from "../shared/plan.ts";
import { addGlobally, GLOBAL_OPTION, removeGlobally } from "./global.ts";

type Change = (pool: Pool) => Pool | Refusal;

const PERSON_OPTIONS = {
  authority: { value: "NAME", help: "who declares it; default: your name in git" },
  ...WRITE_OPTIONS,
} as const;

export const add = defineCommand({
  summary: "Declare an account, or change one",
  args: {
    "[name]": "the account's name",
    "[program...]": "after --: a command or acp agent's program and its arguments",
  },
  options: {
    ...ACCOUNT_OPTIONS,
    "from-file": { help: "declare pool.json as you wrote or edited it" },
    enable: { help: "also enable the addon that starts the agent" },
    ...GLOBAL_OPTION,
    ...PERSON_OPTIONS,
  },
  async run(options, session, [name, ...program]) {
    if (options.global) return addGlobally(name, accountFields(options, program), options.enable, session);
    const ref = planRef(options, session);
    const plan = openPlan(ref);
    const fields = accountFields(options, await anchorProgram(program, session.cwd, plan.root));
    if (name === undefined && (!options["from-file"] || Object.keys(fields).length > 0))
      throw usage("Name the account, or pass --from-file alone.");
    const change: Change = (pool) => (name === undefined ? pool : withAccountFields(pool, name, fields));
    if (!options["from-file"]) warnOfEdits(plan, session);
    const { pool, confirmed } = await declare(ref, change, options.authority, session);

    const added = pool.accounts.filter((account) => name === undefined || account.name === name);
    const obstacles = added.flatMap((account) => {
      const obstacle = whyUnavailable(account, session.env, plan.root);
      return obstacle ? `${account.name} cannot start yet: ${obstacle}` : [];
    });
    for (const warning of [
      ...obstacles,
      ...added.flatMap((one) => strayKeyNotice(one, session.env) ?? []),
      ...(await untrackedScriptWarnings(program, plan.root)),
    ])
      session.warn(warning);
    const disabled = await offerAddons(added, plan.root, options.enable, session);
    const next =
      disabled.map((via) => `dwp config enable ${via}`).join(" && ") ||
      stepForPlan(stepWith(plan, obstacles.length < added.length), plan.dir, session);
    return {
      json: { ...pool, digest: poolDigest(pool), confirmed, disabled_addons: disabled, next },
      text: [
        ...added.map((account) => `OK: declared ${describeAccount(account)}`),
        summaryOf(pool, confirmed),
        ...disabled.map((via) => `No agent starts until the ${via} addon is enabled.`),
        `Next: ${next}`,
      ].join("\n"),
    };
  },
});

export const remove = defineCommand({
  summary: "Take an account out of the pool",
  args: { "<name>": "the account" },
  options: { ...GLOBAL_OPTION, ...PERSON_OPTIONS },
  async run(options, session, [name = ""]) {
    if (options.global) return removeGlobally(name, session);
    const ref = planRef(options, session);
    const change: Change = (pool) => {
      const gone = orThrow(accountNamed(pool, name));
      return poolOf(pool.accounts.filter((account) => account !== gone));
    };
    warnOfEdits(openPlan(ref), session);
    const { pool, confirmed } = await declare(ref, change, options.authority, session);
    return {
      json: { ...pool, digest: poolDigest(pool), confirmed },
      text: `OK: removed ${name}\n${summaryOf(pool, confirmed)}`,
    };
  },
});

/** The digest covers the whole file, so the person is shown all of it, and confirms only what was shown. */
async function declare(
  ref: PlanRef,
  change: Change,
  named: string | undefined,
  session: Session,
): Promise<{ pool: Pool; confirmed: boolean }> {
  const shown = orThrow(change(readPool(ref.dir)));
  const lines = shown.accounts.map((account) => `  ${describeAccount(account)}\n`).join("");
  const confirmed = await confirmAtTerminal(
    `${lines}Let this plan use ${countOf(shown.accounts.length, "account")}?`,
    session,
  );
  const unlessOvertaken: Change = (onDisk) => {
    const pool = orThrow(change(onDisk));
    if (!confirmed || poolDigest(pool) === poolDigest(shown)) return pool;
    const message = `${poolPath(ref.dir)} changed while you were asked, so nothing was recorded.`;
    return new Refusal({ code: "pool_changed", message, next: "Run the command again." });
  };
  const authority = named ?? (await personName(session));
  return { pool: await declarePool(ref, unlessOvertaken, { authority, confirmed }), confirmed };
}

/** Gives the addons that these accounts need and that stay disabled. */
async function offerAddons(
  accounts: readonly Account[],
  repository: string,
  enable: boolean,
  session: Session,
): Promise<Via[]> {
  const enabled = allEnabledAddons(readConfig({ repository }));
  const disabled: Via[] = [];
  for (const via of new Set(accounts.map(viaOf).filter((key) => !enabled.includes(key)))) {
    const where = isShipped(via) ? "in this repository" : "for all your repositories";
    const question = `Enable the ${via} addon ${where}, so that dwp can start agents? [y/N] `;
    if (enable || /^y/i.test((await askAtTerminal(question)) ?? "")) {
      await switchAddon(repository, via, { enabled: true }, session);
      session.progress(`Enabled the ${via} addon.`);
    } else disabled.push(via);
  }
  return disabled;
}

/** What the plan lets the person do with an account. */
function stepWith({ contract }: Plan, canStart: boolean): string {
  const steps = [
    isGranted(contract, "git_operations") && "dwp run",
    isGranted(contract, "agent_delegation") && "dwp delegate run --task TASK",
  ];
  return (canStart && steps.filter(Boolean).join(", or for one task: ")) || "dwp pool list";
}

function warnOfEdits(plan: Plan, session: Session): void {
  if (!isPoolDeclared(plan, readPool(plan.dir)))
    session.warn(
      `${poolPath(plan.dir)} was written or edited by hand; this declares all of it. See: dwp pool list`,
    );
}

function summaryOf({ accounts }: Pool, confirmed: boolean): string {
  return `The pool has ${countOf(accounts.length, "account")}${confirmed ? "" : " (unconfirmed: no terminal)"}.`;
}

function usage(message: string): Refusal {
  return usageError(message, "dwp pool add NAME --kind KIND [-- PROGRAM...]");
}
