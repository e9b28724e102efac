import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    cli:
      | "caller_unknown"
      | "declined"
      | "delegation_ambiguous"
      | "demo_failed"
      | "file_not_found"
      | "internal_error"
      | "interrupted"
      | "invalid_authority"
      | "invalid_contract"
      | "invalid_json"
      | "invalid_mechanism"
      | "journal_damaged"
      | "no_account"
      | "no_human_marker"
      | "no_lease"
      | "no_proposal"
      | "no_repository"
      | "not_a_person"
      | "not_our_agent"
      | "not_published"
      | "path_taken"
      | "plan_not_found"
      | "pool_changed"
      | "unknown_schema"
      | "usage";
  }
}
