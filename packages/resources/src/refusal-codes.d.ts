import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    resources:
      | "already_settled"
      | "envelope_exceeded"
      | "invalid_settlement"
      | "resource_hold"
      | "unknown_limit";
  }
}
