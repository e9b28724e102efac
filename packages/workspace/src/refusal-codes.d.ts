import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    workspace:
      | "branch_in_the_way"
      | "interrupted"
      | "merge_conflict"
      | "not_a_repository"
      | "setup_failed"
      | "unknown_format";
  }
}
