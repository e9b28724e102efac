import { policySchema as build } from "./policy-shape.ts";

export const policySchema = build();
