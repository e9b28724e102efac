import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    config: "config_unwritable" | "invalid_addon" | "invalid_setting" | "unknown_addon";
  }
}
