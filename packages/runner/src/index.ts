export { declareAccounts, declaredPool, isPoolDeclared } from "./declared-pool.ts";
export {
  type Delegated,
  type DelegateTaskRequest,
  delegateTask,
  type Integrated,
  integrateDelegation,
} from "./round-trip/delegate.ts";
export { awaitingIntegration } from "./runs/kept.ts";
export type { AddonTransport, TransportJob, TransportResult } from "./transports/addon-interface.ts";
