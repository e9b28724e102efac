import { snapshotSchema as build } from "./snapshot/schema.ts";

export const snapshotSchema = build();
