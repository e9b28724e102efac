import { contractSchemaV8 } from "./shape.ts";

export const contractSchema = contractSchemaV8();
