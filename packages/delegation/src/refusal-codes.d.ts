import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    delegation:
      | "addon_unavailable"
      | "agent_running"
      | "already_closed"
      | "already_done"
      | "delegation_id_taken"
      | "invalid_event"
      | "not_a_repository"
      | "not_granted"
      | "not_parallel_safe"
      | "not_started"
      | "other_generation"
      | "read_only_breached"
      | "surface_in_use"
      | "unknown_addon"
      | "unknown_delegation"
      | "unknown_format"
      | "unknown_task"
      | "worktree_in_use"
      | "wrong_transport";
  }
}
