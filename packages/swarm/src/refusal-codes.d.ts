import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    swarm:
      | "child_not_found"
      | "delegation_open"
      | "file_not_found"
      | "hidden_test_disputed"
      | "lead_alive"
      | "limit_exceeded"
      | "merge_conflict"
      | "plan_not_found"
      | "record_invalid"
      | "run_not_started";
  }
}
