import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    planner:
      | "addon_unavailable"
      | "interrupted"
      | "invalid_plan_file"
      | "limit_exceeded"
      | "no_plan_file"
      | "no_usable_plan"
      | "nothing_proposed"
      | "planner_failed";
  }
}
