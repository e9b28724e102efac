export {
  type Delegation,
  delegationFold,
  delegationNamed,
  delegationsOf,
  type EndState,
  isOpen,
  isWriter,
  openWithDelegations,
} from "./records.ts";
export { type CloseRequest, recordCancel, recordCollect } from "./writer/close.ts";
export { type LaunchRequest, type Recorded, recordLaunch } from "./writer/launch.ts";
