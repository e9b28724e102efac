import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    report: "cannot_listen" | "invalid_act" | "invalid_out";
  }
}
