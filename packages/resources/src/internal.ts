// For dwp's own packages. Any release may change it.

export { decideLimitTurn, exhaustionsDue, type Recording } from "./holds.ts";
export { IN_PLACE_RUN } from "./records.ts";
export { meteredLimitsOf, roomFor } from "./room.ts";
export { decideSettlement, type RunEnd, settleRun } from "./settlement.ts";
