import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    importers: "limit_exceeded" | "no_check" | "no_tasks_found" | "nothing_left" | "several_plans";
  }
}
