import { expect, test } from "vitest";
import { recordsFold } from "../src/records/fold.ts";
import { planReviewOf, reviewOf } from "../src/records/queries.ts";

test("the review of one task's diff never passes for a review of the whole plan", () => {
  const plan = { records: recordsFold.initial() };
  const review = (seq, statement, mark) =>
    recordsFold.apply(plan.records, { event: { type: "observation", seq, statement }, mark });

  review(1, "REVIEW: clean: T-a, before its merge", { task: "T-a" });
  expect(planReviewOf(plan)).toBeUndefined();

  review(2, "REVIEW: missing: no reviewer was available", {});
  review(3, "REVIEW: clean: T-b, before its merge", { task: "T-b" });
  expect(planReviewOf(plan)).toMatchObject({ seq: 2, state: "missing" });
  expect(reviewOf(plan)).toMatchObject({ seq: 3, state: "clean" });
});
