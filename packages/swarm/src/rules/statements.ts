/* What a lead records of each turn. Journals store these, so a field may be added but never changed. */
import type { Actor } from "@dwp/journal";
import { defineStatement, type FactsOf } from "@dwp/journal/internal";
import type { sentBack } from "@dwp/runner/internal/watch";
import * as z from "zod/mini";

export const turnEnded = defineStatement("turn-ended", () =>
  z.object({
    task: z.string(),
    /** The delegation id. A child plan's run has none. */
    id: z.optional(z.string()),
    account: z.optional(z.string()),
    /** `blocked`: it escalated. `mail`: it finished with letters unread. `stopped`: its lead ended it, or died. */
    ending: z.enum(["finished", "failed", "handoff", "blocked", "mail", "unavailable", "stopped"]),
    /** For a handoff, the packet's reason. */
    reason: z.optional(z.string()),
    /** What its CLI did not let it do, and what would allow that. */
    refused: z.optional(z.string()),
    /** The task's branch afterwards. */
    commit: z.optional(z.string()),
    /** The first of the agent's changes that `commit` lacks. */
    withheld: z.optional(
      z.readonly(
        z.array(
          z.object({
            path: z.string(),
            cause: z.enum(["scope", "secret", "size", "submodule"]),
            detail: z.string(),
          }),
        ),
      ),
    ),
    /** The first of its new files outside the task's scope. */
    set_aside: z.optional(z.readonly(z.array(z.string()))),
    /** The lane that holds both kinds. */
    lane: z.optional(z.string()),
    /** The first of its new files that git ignores, and of those that look like source. */
    hidden: z.optional(z.readonly(z.array(z.string()))),
    hidden_source: z.optional(z.readonly(z.array(z.string()))),
  }),
);

/** The task's finished work still has doubts of which its agent was told. */
export const doubtsStand = defineStatement("doubts-stand", () => z.object({ task: z.string() }));

/** One run of one agent on a task. */
export type Turn = Readonly<FactsOf<typeof turnEnded>>;
export type Feedback = Readonly<FactsOf<typeof sentBack>>;

export const LEAD_ACTOR: Actor = { kind: "agent", identity: "dwp run" };

export const movedInPlace = defineStatement("moved-in-place", () =>
  z.object({ task: z.string(), reason: z.string() }),
);

/** The brief of the task's latest agent knows the journal only up to this seq, and the person has spoken since. */
export const briefedAt = defineStatement("briefed-at", () => z.object({ task: z.string(), seq: z.number() }));
