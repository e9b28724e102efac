// For dwp's own packages. Any release may change it.

export { type FileChange, isDependencyFile } from "./diff/change.ts";
export {
  changesCode,
  type KnownCheck,
  type SplitChange,
  splitWork,
  touchesOnlyTests,
} from "./diff/sides.ts";
export { describeSign, signsIn } from "./diff/signs.ts";
export { type CheckRun, DOUBTS, type Doubt, type DoubtName, type Pairing } from "./doubts/doubt.ts";
export { failsIn, notPassed, testNamesIn } from "./doubts/hidden.ts";
export { type CheckJudgement, judgeCheck } from "./doubts/judge.ts";
export { onlyAddsTests } from "./doubts/lineage.ts";
export { gatherRuns } from "./doubts/pairings.ts";
export { type CollectorRequest, collectReport } from "./reports/collect.ts";
