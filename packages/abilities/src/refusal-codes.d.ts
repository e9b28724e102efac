import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    abilities: "invalid_abilities" | "unknown_ability";
  }
}
