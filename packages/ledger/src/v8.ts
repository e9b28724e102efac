import { snapshotSchemaV8 } from "./snapshot/schema.ts";

export const snapshotSchema = snapshotSchemaV8();
