// Running a process so that its whole tree can be ended.
export { openCappedLog } from "../process/capped-log.ts";
export { endProcessTree } from "../process/end-tree.ts";
export { catchInterruption } from "../process/interruption.ts";
export {
  type CapturedProcess,
  captureProcess,
  type ProcessOptions,
  type ProcessResult,
  runProcess,
  sandboxRefusal,
} from "../process/run.ts";
export { type Confinement, type Sandbox, sandboxAround } from "../process/sandbox.ts";
export { inShell, type Shell } from "../process/shell.ts";
export { startDetached } from "../process/spawn.ts";
export { isProcessAlive, processStartMark } from "../process/table.ts";
