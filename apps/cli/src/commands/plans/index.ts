import { resolve } from "node:path";
import { listPlans, type PlanFolder, plansDirOf } from "@dwp/ledger";
import { isClosed, selectPlan } from "@dwp/ledger/folder";
import { allocatePlan } from "@dwp/ledger/internal";
import { type CommandGroup, defineCommand, type OptionValues, type Session } from "../../shell/command.ts";
import { pull, push } from "./exchange.ts";
import { clean, close } from "./retire.ts";

const PLANS_DIR = {
  "plans-dir": { value: "DIR", help: "the folder of plans (default: the repository's .dwp/plans)" },
} as const;

const exitCodes = { error: 2, denied: 2 };

const allocate = defineCommand({
  summary: "Create the next numbered plan folder and print its path",
  args: { "<slug>": "2 to 5 lowercase words joined by underscores" },
  options: {
    ...PLANS_DIR,
    "max-words": { value: "N", choices: ["4", "5"], default: "5", help: "the most words the slug may have" },
  },
  exitCodes,
  async run(options, session, [slug = ""]) {
    const plan = await allocatePlan(plansDir(options, session), slug, {
      maxWords: Number(options["max-words"]),
    });
    return { json: describe(plan), text: plan.dir };
  },
});

const resolveSelector = defineCommand({
  summary: "Print the path of the plan that a selector names",
  args: { "<selector>": "a folder name, a number, a slug, or latest" },
  options: PLANS_DIR,
  exitCodes,
  async run(options, session, [selector = ""]) {
    const plan = selectPlan(plansDir(options, session), selector);
    return { json: describe(plan), text: plan.dir };
  },
});

const list = defineCommand({
  summary: "List the plan folders, numbered ones first",
  options: PLANS_DIR,
  exitCodes,
  async run(options, session) {
    const plans = listPlans(plansDir(options, session));
    return { json: { plans: plans.map(describe) }, text: plans.map(({ name }) => name).join("\n") };
  },
});

export const command: CommandGroup = {
  summary: "Number, find, list and retire plans, or exchange one with a git remote",
  verbs: { allocate, resolve: resolveSelector, list, close, clean, push, pull },
};

function plansDir({ "plans-dir": given }: OptionValues<typeof PLANS_DIR>, { cwd, env }: Session): string {
  return given === undefined ? plansDirOf(cwd, env) : resolve(cwd, given);
}

function describe({ name, dir, id, slug }: PlanFolder): object {
  return { name, path: dir, id: id ?? null, slug, ...(isClosed(dir) && { closed: true }) };
}
