// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
/* What holds a task of a v8 plan until somebody lifts it. */
import { taskId } from "@dwp/contract";
import type { Problem } from "@dwp/wire";
import { text, withKeywords } from "@dwp/wire/schema";
import * as z from "zod/mini";

type Fields = Partial<Record<(typeof BLOCKER_FIELDS)[number], unknown>>;

export const BLOCKER_FIELDS = ["reason", "needs", "class", "resolver"] as const;
const REQUIRED = ["reason", "needs", "class"] as const;
/** The rest need authority that only a person has. */
const CLASSES_OF_A_LEAD: readonly unknown[] = ["C3", "C4", "C7"];

export function blockerFields() {
  return {
    reason: withKeywords(text(1000), { pattern: "\\S" }),
    needs: withKeywords(text(500).check(z.refine((line) => !/[\r\n]/.test(line), "must be one line")), {
      minLength: 1,
      maxLength: 500,
      pattern: "^[^\\r\\n]*\\S[^\\r\\n]*$",
    }),
    class: z.enum(["C1", "C2", "C3", "C4", "C5", "C6", "C7"]),
    resolver: z.optional(z.enum(["lead", "human"])),
  };
}

export function blockerPayload() {
  return {
    task: taskId(),
    action: z.enum(["raised", "resolved"]),
    ...z.partial(z.object(blockerFields())).shape,
  };
}

export function blockerProblems(event: Fields & { action: string }): Problem[] {
  if (event.action === "resolved") {
    const extra = BLOCKER_FIELDS.filter((name) => name in event);
    return extra.map((name) => ({ path: [name], message: "belongs only to a raised blocker" }));
  }
  if (event.resolver === "lead" && event.class !== undefined && !CLASSES_OF_A_LEAD.includes(event.class))
    return [{ path: ["resolver"], message: `lead is refused for ${event.class}` }];
  return REQUIRED.filter((name) => !(name in event)).map((name) => ({
    path: [name],
    message: "is needed for a raised blocker",
  }));
}

/** What JSON Schema can say of the rule on the resolver. */
export const RESOLVER_KEYWORDS = {
  anyOf: [
    { properties: { resolver: { const: "human" } } },
    { properties: { class: { enum: CLASSES_OF_A_LEAD } } },
  ],
};

/** Likewise, of all of `blockerProblems`. */
export const BLOCKER_KEYWORDS = {
  anyOf: [
    { properties: { action: { const: "raised" } }, required: REQUIRED, ...RESOLVER_KEYWORDS },
    {
      properties: {
        action: { const: "resolved" },
        ...Object.fromEntries(BLOCKER_FIELDS.map((name) => [name, false])),
      },
    },
  ],
};
