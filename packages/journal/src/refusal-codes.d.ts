import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    journal: "collision" | "invalid_event" | "limit_exceeded";
  }
}
