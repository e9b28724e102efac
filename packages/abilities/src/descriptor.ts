// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
import { ABILITIES, addonKeySchema, versionTagSchema } from "@dwp/config";
import { CAPABILITIES } from "@dwp/contract";
import { describeProblems } from "@dwp/wire";
import { integer, patterned, schemaUrl, uniqueArray, validate, withKeywords } from "@dwp/wire/schema";
import * as z from "zod/mini";

const COMMAND = /^[A-Za-z0-9][A-Za-z0-9._/ -]*$/;
const PATH = /^(?!.*(^|\/)\.\.(\/|$))(~\/)?[A-Za-z0-9._][A-Za-z0-9._/-]*$/;
const INTERFACE_FROM = /^(json:[A-Za-z_]\w*|regex:.+|file-json:~\/[A-Za-z0-9._/-]+#[A-Za-z_]\w*)$/;

const paths = () => uniqueArray(patterned(PATH, "a path under the repository or ~/, without .."), 1);

const detect = () =>
  withKeywords(
    z
      .strictObject({
        command: z.optional(patterned(COMMAND, "plain words, with no shell syntax").check(z.maxLength(200))),
        paths: z.optional(paths()),
        legacy_paths: z.optional(paths()),
        interface_from: z.optional(
          patterned(INTERFACE_FROM, "json:<field>, regex:<pattern> or file-json:~/<path>#<field>"),
        ),
      })
      .check(
        z.refine((it) => !it.command !== !it.paths, "must have exactly one of command and paths"),
        z.refine((it) => !(it.legacy_paths && !it.paths), "may have legacy_paths only beside paths"),
      ),
    {
      oneOf: [{ required: ["command"] }, { required: ["paths"] }],
      dependentRequired: { legacy_paths: ["paths"] },
    },
  );

export const descriptorSchema = () => schemaWith(integer(1));

/** Since its release 8.0 the standard may list several interfaces, under the same label. */
const readableSchema = () => schemaWith(z.union([integer(1), uniqueArray(integer(1), 1)]));

const schemaWith = <T extends z.ZodMiniType>(interfaces: T) =>
  withKeywords(
    z
      .strictObject({
        schema: z.literal(schemaUrl("addon-descriptor/v1")),
        key: addonKeySchema(),
        product: z.optional(
          z.strictObject({
            repo: patterned(/^[A-Za-z0-9-]+\/[A-Za-z0-9._-]+$/, "owner/name"),
            tag: versionTagSchema(),
            interface: z.optional(interfaces),
          }),
        ),
        detect: detect(),
        provides_abilities: uniqueArray(z.enum(ABILITIES)),
        requires_grants: uniqueArray(z.enum(CAPABILITIES)),
        transport: z.optional(z.enum(["headless", "interactive"])),
      })
      .check(
        z.refine(
          (it) =>
            !it.transport ||
            (it.provides_abilities.includes("subagents") && it.requires_grants.includes("agent_delegation")),
          "a transport must provide subagents and require agent_delegation",
        ),
      ),
    {
      dependentSchemas: {
        transport: {
          properties: {
            provides_abilities: { type: "array", contains: { const: "subagents" } },
            requires_grants: { type: "array", contains: { const: "agent_delegation" } },
          },
        },
      },
    },
  );

export type ReadDescriptor = z.output<ReturnType<typeof readableSchema>>;
export type Descriptor = z.output<ReturnType<typeof descriptorSchema>>;

/** What is wrong with `value` as the descriptor of addon `key`. Empty if it is valid. */
export function descriptorProblems(key: string, value: unknown): string[] {
  const result = validate(readableSchema(), value);
  if (!result.ok) return describeProblems("", result.problems);
  return result.value.key === key ? [] : [`key: must be "${key}", not "${result.value.key}"`];
}
