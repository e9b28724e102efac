import { policySchema as build } from "./policy-shape-v1.ts";

export const policySchema = build();
