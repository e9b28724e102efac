import { planFileSchema as build } from "./file/schema-v1.ts";

export const planFileSchema = build();
