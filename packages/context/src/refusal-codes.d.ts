import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    context: "mandatory_section" | "no_fingerprint";
  }
}
