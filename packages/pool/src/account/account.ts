import { digestOf, Refusal, someOf } from "@dwp/wire";
import { patterned, text } from "@dwp/wire/schema";
import * as z from "zod/mini";

const [POOL_V1, POOL_V2] = ["dwp/pool/v1", "dwp/pool/v2"] as const;

/** How capable an account's model is, in rising order. */
export const TIERS = ["light", "standard", "strong"] as const;
export type Tier = (typeof TIERS)[number];

/** The transports that dwp ships. */
export const VIAS = ["direct", "agentkit", "herdr"] as const;

const VARIABLE = /^[A-Za-z_]\w*$/;
export const AK_PROFILE = /^[a-z0-9._-]{1,32}$/;

// The message never echoes the value: a key pasted in place of its variable's name must not be printed.
const variable = (): z.ZodMiniString<string> =>
  z.string().check(z.regex(VARIABLE, "must be the name of an environment variable"));
const program = (): z.ZodMiniArray<z.ZodMiniString<string>> => z.array(z.string()).check(z.minLength(1));

const accountV1 = z.strictObject({
  name: patterned(
    /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/,
    "up to 64 letters, digits, dots, dashes or underscores",
  ),
  kind: patterned(/^[a-z][a-z0-9-]{0,63}$/, "an agent's kind, such as claude"),
  via: z.optional(z.enum(VIAS)),
  role: z.optional(z.literal("reviewer")),
  /** Values that are not secret. A leading `~` is the home folder. */
  env: z.optional(z.record(variable(), z.string())),
  /** `{"ANTHROPIC_API_KEY": "WORK_KEY"}` gives the agent the value that `WORK_KEY` has when it starts. */
  env_from: z.optional(z.record(variable(), variable())),
  /** A `command` agent's program; for a vendor's CLI, what to run in place of its usual name. */
  command: z.optional(program()),
  args: z.optional(z.array(z.string())),
  capacity: z.optional(program()),
  /** The agentkit profile, where it is not the account's name. */
  profile: z.optional(patterned(AK_PROFILE, "an agentkit profile, without its @")),
  /** The address of a Herdr peer. */
  target: z.optional(text(200)),
});

const dollars = (): z.ZodMiniNumber<number> => z.number().check(z.gte(0));

const accountV2 = z.strictObject({
  ...accountV1.shape,
  via: z.optional(patterned(/^[a-z][a-z0-9-]{0,63}$/, "an addon's key, such as direct")),
  model: z.optional(patterned(/^[^\s-]\S{0,199}$/, "a model's name, as its CLI takes it")),
  tier: z.optional(z.enum(TIERS)),
  /** Dollars for a million tokens, for a CLI that reports no cost. */
  price: z.optional(z.strictObject({ input: dollars(), output: dollars(), cached: z.optional(dollars()) })),
});

export const poolSchemaV1 = z.strictObject({ schema: z.literal(POOL_V1), accounts: z.array(accountV1) });
export const poolSchema = z.strictObject({
  schema: z.enum([POOL_V2, POOL_V1]),
  accounts: z.array(accountV2),
});

export type Account = z.infer<typeof accountV2>;
export type Pool = z.infer<typeof poolSchema>;
/** The key of the addon that starts an account's agent: one that dwp ships, or a third party's. */
export type Via = (typeof VIAS)[number] | (string & {});
export type Price = NonNullable<Account["price"]>;

export const EMPTY_POOL: Pool = { schema: POOL_V1, accounts: [] };

/** In the oldest generation that holds these accounts, so that an older dwp reads it if it can. */
export function poolOf(accounts: Account[]): Pool {
  return {
    schema: accounts.some((account) => newFieldsOf(account).length > 0) ? POOL_V2 : POOL_V1,
    accounts,
  };
}

export function newFieldsOf(account: Account): string[] {
  const added = Object.keys(account).filter(
    (field) => field in accountV2.shape && !(field in accountV1.shape),
  );
  return isShipped(viaOf(account)) ? added : ["via", ...added];
}

export const tierOf = (account: Account): Tier => account.tier ?? "standard";

/** The model that the account names, in its own field or among its flags. */
export function modelOf({ model, args = [] }: Account): string | undefined {
  return model ?? /(?:^| )(?:--model|-m)[ =](\S+)/.exec(args.join(" "))?.[1];
}

export const viaOf = (account: Account): Via => account.via ?? "direct";
export const isShipped = (via: Via): via is (typeof VIAS)[number] => VIAS.some((one) => one === via);
export const profileOf = (account: Account): string => account.profile ?? account.name;

export const isOwnProgram = (kind: string): boolean => kind === "command" || kind === "acp";

/** Whose models answer. Nothing is known of a program that the person names, so each counts as a vendor of its own. */
export function vendorOf({ kind, name }: Account): string {
  return isOwnProgram(kind) ? `${kind}:${name}` : kind;
}

/** A digest of the content, so that reformatting the file does not change it. */
export function poolDigest(pool: Pool): string {
  return `sha256:${digestOf(pool)}`;
}

export function accountNamed({ accounts }: Pool, name: string): Account | Refusal {
  const names = accounts.map((account) => account.name);
  return (
    accounts.find((account) => account.name === name) ??
    new Refusal({
      code: "unknown_account",
      message: `The pool has no account ${name}; it has ${someOf(names) || "none"}.`,
      next: "dwp pool add NAME --kind KIND",
    })
  );
}
