import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    contract: "invalid_contract" | "limit_exceeded" | "other_generation" | "wrong_revision";
  }
}
