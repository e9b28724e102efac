export { type AcceptRequest, acceptPacket } from "./accept.ts";
export { type CapacityDecision, type CapacityRequest, contextThreshold, decideCapacity } from "./capacity.ts";
export {
  findPacket,
  hasWaitingPacket,
  listPackets,
  type PacketSummary,
  type StoredPacket,
  waitingPackets,
} from "./folder.ts";
export type { Intent } from "./intent.ts";
export { missingIntent, readIntent } from "./intent.ts";
export { claimLead, handOverLead, type LeadLists, releaseLead, takeOverLead } from "./lead.ts";
export type { Packet } from "./packet.ts";
export { packetView } from "./view.ts";
export { type WriteRequest, writePacket } from "./write.ts";
