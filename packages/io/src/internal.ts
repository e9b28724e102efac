// For dwp's own packages. Any release may change it.

export { sweepTemporaries } from "./files/write.ts";
export { gitComplaint } from "./git/run.ts";
export { LOOK_AT_THE_DISK } from "./git/scratch-index.ts";
export { slimSnapshot } from "./git/slim-snapshot.ts";
export { commitSnapshot, snapshotTree, watchTree } from "./git/snapshot.ts";
export { isThisHost, thisHost } from "./machine.ts";
