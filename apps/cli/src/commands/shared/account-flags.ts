import { installedAddons } from "@dwp/config";
import { type Account, profileOf, viaOf } from "@dwp/pool";
import { TIERS, VIAS } from "@dwp/pool/internal";
import { AGENT_CLIS } from "@dwp/pool/internal/agent-clis";
import { shellWord } from "@dwp/wire/shell";
import type { OptionValues } from "../../shell/command.ts";
import { usageError } from "../../shell/usage.ts";

const KINDS = [...AGENT_CLIS.keys()];

export const ACCOUNT_OPTIONS = {
  kind: {
    value: "KIND",
    help: `${KINDS.slice(0, -1).join(", ")} or ${KINDS.at(-1)}; with another addon than direct, any kind of its own`,
  },
  via: {
    value: "ADDON",
    help: "what starts the agent: direct (the default), agentkit, herdr, or an addon that you installed",
  },
  env: {
    value: "NAME=VALUE",
    repeatable: true,
    help: "a variable that is no secret, such as CLAUDE_CONFIG_DIR=~/.claude-work",
  },
  "env-from": {
    value: "NAME=SOURCE",
    repeatable: true,
    help: "give the agent NAME from the variable SOURCE, as for a key",
  },
  arg: {
    value: "WORD",
    repeatable: true,
    help: "one more word for the agent's CLI, such as --arg=--effort=high",
  },
  model: { value: "MODEL", help: "the model, as the agent's CLI names it" },
  tier: { value: "TIER", choices: TIERS, help: "how capable that model is; default: standard" },
  price: {
    value: "INPUT,OUTPUT[,CACHED]",
    help: "dollars for a million tokens, for a CLI that reports no cost",
  },
  role: { value: "ROLE", choices: ["reviewer"], help: "keep the account for reviews" },
  capacity: {
    value: "COMMAND",
    help: 'a shell command that prints {"headroom_pct": 64, "resets_at": "<time>"}',
  },
  profile: { value: "PROFILE", help: "the agentkit profile; default: the account's name" },
  target: { value: "ADDRESS", help: "the Herdr peer, such as local:w1:p2" },
} as const;

/** The fields that were given, and no others. */
export function accountFields(
  flags: OptionValues<typeof ACCOUNT_OPTIONS>,
  command: string[],
): Partial<Account> {
  const fields = {
    kind: flags.kind,
    via: flags.via === undefined ? undefined : knownVia(flags.via),
    role: flags.role,
    model: flags.model,
    tier: flags.tier,
    price: flags.price === undefined ? undefined : priceOf(flags.price),
    env: pairsOf("--env", flags.env),
    env_from: pairsOf("--env-from", flags["env-from"]),
    command: command.length > 0 ? command : undefined,
    args: flags.arg.length > 0 ? flags.arg : undefined,
    capacity: flags.capacity === undefined ? undefined : ["sh", "-c", flags.capacity],
    profile: flags.profile?.replace(/^@/, ""),
    target: flags.target,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** All that the person agrees to, on one line. */
export function describeAccount(account: Account): string {
  const { name, kind, role, env = {}, env_from = {}, command = [], args = [], capacity, target } = account;
  const words = (all: readonly string[]): string => all.map(shellWord).join(" ");
  const via = viaOf(account);
  const profile = via === "agentkit" ? profileOf(account) : account.profile;
  const parts = [
    [kind, via !== "direct" && `via ${via}`, profile && `@${profile}`, target && `at ${target}`]
      .filter(Boolean)
      .join(" "),
    role,
    account.model && `model ${account.model}`,
    account.tier && `tier ${account.tier}`,
    account.price && `$${account.price.input} in and $${account.price.output} out for a million tokens`,
    ...Object.entries(env).map(([variable, value]) => `${variable}=${value}`),
    ...Object.entries(env_from).map(([variable, source]) => `${variable} from $${source}`),
    command.length > 0 && `runs ${words(command)}`,
    args.length > 0 && `adds ${words(args)}`,
    capacity && `capacity by ${words(capacity)}`,
  ];
  return `${name}: ${parts.filter(Boolean).join(", ")}`;
}

function knownVia(typed: string): string {
  const known = [...VIAS, ...installedAddons().keys()];
  if (known.includes(typed)) return typed;
  throw usageError(
    `--via takes one of ${known.join(", ")}, not '${typed}'.`,
    "To add a third party's: dwp config install DIR",
  );
}

function priceOf(typed: string): Account["price"] {
  const parts = typed.split(",").map((part) => /^\$?(\d+(?:\.\d+)?|\.\d+)$/.exec(part.trim())?.[1]);
  const [input, output, cached] = parts.map(Number);
  if (input === undefined || output === undefined || parts.length > 3 || parts.includes(undefined))
    throw usageError(
      "--price takes the dollars for a million input and output tokens, and perhaps cached ones.",
      "For example: --price 1.25,10,0.125",
    );
  return { input, output, ...(cached !== undefined && { cached }) };
}

function pairsOf(flag: string, typed: readonly string[]): Record<string, string> | undefined {
  const pairs = typed.map((pair) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name !== undefined) return [name, value];
    throw usageError(`${flag} takes a name, an = and a value.`, "dwp pool add --help");
  });
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}
