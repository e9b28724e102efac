import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    landing:
      | "branch_not_ours"
      | "commit_refused"
      | "gh_failed"
      | "invalid_subject"
      | "landing_conflict"
      | "landing_failed"
      | "no_remote"
      | "no_such_branch"
      | "not_ready_to_land"
      | "nothing_to_land"
      | "push_failed"
      | "which_branch";
  }
}
