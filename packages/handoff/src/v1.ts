import { packetFormat } from "./packet.ts";

export { PACKET_SCHEMA, type Packet } from "./packet.ts";
export const packetSchema = packetFormat();
