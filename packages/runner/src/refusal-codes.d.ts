import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    runner:
      | "agent_running"
      | "checkout_busy"
      | "delegation_open"
      | "file_too_large"
      | "merge_conflict"
      | "no_worktree"
      | "not_waiting"
      | "out_of_scope"
      | "pool_not_declared"
      | "secret_found"
      | "secret_in_work"
      | "submodule_not_published"
      | "uncommitted_in_the_way"
      | "unknown_delegation";
  }
}
