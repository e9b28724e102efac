export { declaredPool, isPoolDeclared } from "./declared-pool.ts";
export { awaitingIntegration } from "./runs/kept.ts";
