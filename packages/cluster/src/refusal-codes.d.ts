import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    cluster:
      | "accounts_unavailable"
      | "bad_publication"
      | "different_plan"
      | "diverged"
      | "job_not_launched"
      | "limit_exceeded"
      | "not_a_repository"
      | "not_published"
      | "plan_ambiguous"
      | "plan_not_found"
      | "remote_moved"
      | "remote_unreachable"
      | "store_not_shared"
      | "unknown_remote";
  }
}
