// For dwp's own packages. Any release may change it.

export { attend } from "./host/attend.ts";
export { type AgentHost, type LaneKind, thisMachine } from "./host/host.ts";
export { intentOf, missingIntentOf } from "./host/intent.ts";
export { DEFAULT_LANES, lanesRefusal } from "./host/lanes.ts";
export { Roster } from "./host/roster.ts";
export type { Dispatcher } from "./lead/dispatch.ts";
export { catchUpWith, claimRemote, joinPlan, publisher, publishRelease } from "./lead/term.ts";
export { withOffers, withWorkers } from "./lead/workers.ts";
export { locatePublished } from "./remote/locate.ts";
export { knownRemotes } from "./remote/synced.ts";
