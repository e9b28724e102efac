import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    workspace:
      | "branch_in_the_way"
      | "branch_moved"
      | "interrupted"
      | "merge_conflict"
      | "not_a_repository"
      | "setup_failed"
      | "uncommitted_changes"
      | "unknown_format";
  }
}
