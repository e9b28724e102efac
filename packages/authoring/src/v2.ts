import { planFileSchema as build } from "./file/schema.ts";

export type { PlanFile } from "./file/schema.ts";

export const planFileSchema = build();
