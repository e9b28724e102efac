/* The reserved statements that the ledger reads. Journals store them, so a field may be added but never changed. */
import { defineStatement } from "@dwp/journal/internal";
import * as z from "zod/mini";

/** How many paths a statement lists at most. */
export const PATHS_RECORDED = 50;

/**
 * `complete` accepted the attempt that began at seq `attempt`.
 * `evidence` has the seq of each criterion's run, or null where the criterion was reconciled.
 */
export const taskDone = defineStatement("done", () =>
  z.object({ task: z.string(), attempt: z.number(), evidence: z.record(z.string(), z.nullable(z.number())) }),
);

/** The attempt changed `count` paths outside `allowed_paths`. `paths` lists the first of them. */
export const scopeWarning = defineStatement("scope-warning", () =>
  z.object({ task: z.string(), count: z.number(), paths: z.array(z.string()) }),
);

/** Upstream's commits, pulled during the attempt, changed these protected paths. */
export const pulledProtected = defineStatement("pulled-protected", () =>
  z.object({ task: z.string(), count: z.number(), paths: z.array(z.string()) }),
);

/** Under `scope: plan`, the attempt changed `count` paths that its task does not name. `paths` lists the first of them. */
export const pastForecast = defineStatement("past-forecast", () =>
  z.object({ task: z.string(), count: z.number(), paths: z.array(z.string()) }),
);

/** The first of the paths outside the task's scope that its agent has changed, and that its work therefore lacks. */
export const leftOut = defineStatement("left-out", () =>
  z.object({
    task: z.string(),
    /** New files. The work goes on without them. */
    set_aside: z.array(z.string()),
    /** Edits, moves and deletions. They hold the work up. */
    strays: z.array(z.string()),
  }),
);

/** Protected files had uncommitted edits when the attempt began. `paths` lists the first of them. */
export const protectedAtStart = defineStatement("protected-at-start", () =>
  z.object({ task: z.string(), paths: z.array(z.string()) }),
);

/** An agent left a packet for its successor. `packet` is relative to the plan. */
export const handoffWritten = defineStatement("handoff-written", () =>
  z.object({
    task: z.string(),
    packet: z.string(),
    reason: z.optional(z.string()),
    from: z.optional(z.string()),
  }),
);

/** The task changed hands, so its evidence counts only from here on, or from the seq `evidence_from`. */
export const handoffAccepted = defineStatement("handoff-accepted", () =>
  z.object({
    task: z.string(),
    packet: z.string(),
    by: z.optional(z.string()),
    evidence_from: z.optional(z.number()),
  }),
);

/** dwp is starting an agent that will write for this task. From here on, a change outside the scope is refused. */
export const agentStarted = defineStatement("agent-started", () =>
  z.object({ task: z.string(), account: z.optional(z.string()) }),
);

/** The task's scope is now judged from `commit`, so that what other tasks merged before it is not blamed on this one. */
export const baselineMoved = defineStatement("baseline-moved", () =>
  z.object({ task: z.string(), commit: z.string() }),
);

/** The check was run against a planted defect or unfinished work, to see whether it can fail. */
export const checkTried = defineStatement("check-tried", () =>
  z.object({
    task: z.string(),
    criterion: z.string(),
    /** The `checkKey` of what ran. */
    check: z.string(),
    failed: z.boolean(),
    log: z.string(),
    /** The copy of the patch that was planted, relative to the plan. */
    defect: z.optional(z.string()),
  }),
);

/** The person declared the accounts in `pool.json`, whose content has this digest. */
export const poolDeclared = defineStatement("pool", () => z.object({ digest: z.string() }));

/** An amendment changes the title or the description of a task that has started. */
export const instructionsAmended = defineStatement("instructions-amended", () =>
  z.object({ task: z.string() }),
);

/** A person's word for a criterion that belongs to no task. The standard's sign-off needs a task. */
export const criterionSignedOff = defineStatement("criterion-signed-off", () =>
  z.object({ criterion: z.string(), evidence: z.string(), digest: z.string() }),
);
