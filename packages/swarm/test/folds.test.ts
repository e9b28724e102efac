import { join } from "node:path";
import { contextFold } from "@dwp/context";
import { delegationFold } from "@dwp/delegation";
import { readHistory } from "@dwp/journal";
import { copyOf } from "@dwp/journal/internal";
import { SCHEDULER_FOLDS } from "@dwp/scheduler";
import { expect, test } from "vitest";
import { WORKSPACE } from "#kit/sandbox.ts";
import { recordsFold } from "../../ledger/src/records/fold.ts";
import { progressFold } from "../src/rules/progress.ts";

const PLAN = join(WORKSPACE, "test-fixtures/data/releases/0.1.0/.dwp/plans/PLAN_001_stored_plan");

test.for([recordsFold, progressFold, delegationFold, contextFold, ...SCHEDULER_FOLDS])(
  "the fold $name changes no entry that a copy of its state shares",
  (fold) => {
    expect(fold.sharesEntries).toBe(true);
    const state = fold.initial();
    readHistory(PLAN, {
      visit(entry) {
        const [shared, before] = [copyOf(state, true), structuredClone(state)];
        fold.apply(state, entry);
        expect(shared, `at event ${entry.event.seq}`).toEqual(before);
      },
    });
    expect(state).not.toEqual(fold.initial());
  },
);
