import type { Problem } from "@dwp/wire";
import { validate } from "@dwp/wire/schema";
import {
  type Account,
  AK_PROFILE,
  isOwnProgram,
  isShipped,
  newFieldsOf,
  poolSchema,
  profileOf,
  type VIAS,
  viaOf,
} from "../account/account.ts";
import { AGENT_CLIS } from "../agent-clis/index.ts";

const SECRET_VARIABLE = /(^|_)(KEY|TOKEN|SECRET|PASSWORD)$/i;

export function poolProblems(value: unknown): Problem[] {
  const checked = validate(poolSchema, value);
  if (!checked.ok) return checked.problems;
  return checked.value.accounts.flatMap((account, index, all) => {
    const isRepeat = all.findIndex(({ name }) => name === account.name) < index;
    const repeated = isRepeat ? [{ path: ["name"], message: `repeats the name ${account.name}` }] : [];
    const tooNew = (checked.value.schema === "dwp/pool/v1" ? newFieldsOf(account) : []).map((field) => ({
      path: [field],
      message: 'needs "schema": "dwp/pool/v2"',
    }));
    return [...repeated, ...tooNew, ...transportProblems(account), ...secretProblems(account)].map(
      ({ path, message }) => ({ path: ["accounts", index, ...path], message }),
    );
  });
}

const FIELDS_OF: Readonly<Record<(typeof VIAS)[number], readonly (keyof Account)[]>> = {
  direct: ["command", "args", "model", "price"],
  agentkit: ["profile"],
  herdr: ["target"],
};

function transportProblems(account: Account): Problem[] {
  const via = viaOf(account);
  // A third party's transport is given the whole account. It reports its own cost.
  if (!isShipped(via))
    return account.price ? [{ path: ["price"], message: "applies only with via direct" }] : [];
  const misplaced = Object.entries(FIELDS_OF)
    .filter(([owner]) => owner !== via)
    .flatMap(([owner, fields]) =>
      fields
        .filter((field) => field in account)
        .map((field) => ({ path: [field], message: `applies only with via ${owner}` })),
    );
  const unmet = firstUnmetNeed(account);
  return unmet ? [unmet, ...misplaced] : misplaced;
}

function firstUnmetNeed(account: Account): Problem | undefined {
  const via = viaOf(account);
  if (via === "direct" && !AGENT_CLIS.has(account.kind))
    return {
      path: ["kind"],
      message: `must be one of ${[...AGENT_CLIS.keys()].join(", ")}, not ${account.kind}`,
    };
  if (via === "direct" && isOwnProgram(account.kind) && !account.command?.[0])
    return {
      path: ["command"],
      message: `is missing; ${account.kind === "acp" ? "an acp" : "a command"} agent needs a program to run`,
    };
  if (via === "agentkit" && AGENT_CLIS.get(account.kind)?.login.isInAgentkit === false)
    return { path: ["kind"], message: `cannot be ${account.kind} with via agentkit, which has no such kind` };
  if (via === "agentkit" && !AK_PROFILE.test(profileOf(account)))
    return { path: ["profile"], message: "is missing, and the name cannot be an agentkit profile" };
  if (via === "herdr" && !account.target)
    return { path: ["target"], message: "is missing; it is the peer's address, such as local:w1:p2" };
  return undefined;
}

function secretProblems({ env = {} }: Account): Problem[] {
  return Object.keys(env)
    .filter((name) => SECRET_VARIABLE.test(name))
    .map((name) => ({
      path: ["env", name],
      message: "would store a secret; name the variable that holds it in env_from (--env-from)",
    }));
}
