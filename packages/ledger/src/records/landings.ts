/* Where a plan's work came from, and what `dwp land` has done with it. */
import type { Entry } from "@dwp/journal";
import { defineStatement, type FactsOf } from "@dwp/journal/internal";
import * as z from "zod/mini";
import { workMerged } from "./merges.ts";

/** The plan's branch was made from this branch of the person's. */
export const branchedFrom = defineStatement("branched", () => z.object({ branch: z.string() }));

/** The plan's branch, at `result`, was replayed as `commit`. With `url`, that is a pull request and not yet on `onto`. */
export const workLanded = defineStatement("landed", () =>
  z.object({ onto: z.string(), result: z.string(), commit: z.string(), url: z.optional(z.string()) }),
);

/** Written before the push, so that dwp knows its own commit on the remote whatever happens next. */
export const landingPushed = defineStatement("landing-pushed", () =>
  z.object({ remote: z.string(), branch: z.string(), commit: z.string() }),
);

/** The plan's branch, at `result`, does not fit `onto` at `commit`. The next run takes that commit in. */
export const landingFailed = defineStatement("landing-failed", () =>
  z.object({
    onto: z.string(),
    result: z.string(),
    commit: z.string(),
    /** Commits of the plan's branch whose changes are not to be landed. */
    known: z.readonly(z.array(z.string())),
    faults: z.readonly(
      z.array(
        z.object({
          task: z.string(),
          cause: z.string(),
          detail: z.optional(z.string()),
          /** From the top of the repository. */
          conflicts: z.optional(z.readonly(z.array(z.string()))),
        }),
      ),
    ),
  }),
);

/** The plan's branch has taken in this commit of `branch`, which counts as the plan's start from here on. */
export const baseMoved = defineStatement("base-moved", () =>
  z.object({ branch: z.string(), commit: z.string() }),
);

export type Landed = Readonly<FactsOf<typeof workLanded>>;
export type FailedLanding = Readonly<FactsOf<typeof landingFailed>>;
export type LastLanding =
  ({ readonly kind: "landed" } & Landed) | ({ readonly kind: "failed" } & FailedLanding);

export interface Landings {
  readonly startBranch?: string;
  /** The plan's starts before its present one. */
  readonly earlierBases: readonly string[];
  readonly landed: readonly Landed[];
  readonly pushes: readonly Readonly<FactsOf<typeof landingPushed>>[];
  /** None once the plan's branch has moved on. */
  readonly last?: LastLanding;
}

export const NO_LANDINGS: Landings = { earlierBases: [], landed: [], pushes: [] };

export function recordLanding(records: { landings: Landings; base?: string }, entry: Entry): void {
  const { landings, base } = records;
  const change = (fields: Partial<Landings>): void => {
    records.landings = { ...landings, ...fields };
  };
  const branched = branchedFrom.read(entry);
  if (branched) change({ startBranch: branched.branch });
  const landed = workLanded.read(entry);
  if (landed) change({ landed: [...landings.landed, landed], last: { kind: "landed", ...landed } });
  const pushed = landingPushed.read(entry);
  if (pushed) change({ pushes: [...landings.pushes, pushed] });
  const failed = landingFailed.read(entry);
  if (failed) change({ last: { kind: "failed", ...failed } });
  if (landings.last?.kind === "landed" && workMerged.read(entry)) change({ last: undefined });

  const moved = baseMoved.read(entry);
  if (!moved) return;
  change({
    startBranch: moved.branch,
    earlierBases: [...landings.earlierBases, ...(base ? [base] : [])],
    last: undefined,
  });
  records.base = moved.commit;
}

export function landingsOf({ records }: { records: { landings: Landings } }): Landings {
  return records.landings;
}

/** How the last `dwp land` ended, unless the plan's branch has moved on since. */
export function landingOf(plan: { records: { landings: Landings } }): LastLanding | undefined {
  return landingsOf(plan).last;
}
