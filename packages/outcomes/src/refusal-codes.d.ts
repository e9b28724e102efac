import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    outcomes:
      | "artifact_missing"
      | "bad_destination"
      | "contract_chain"
      | "divergence"
      | "export_changed"
      | "hidden_tests_exposed"
      | "hidden_tests_failed"
      | "hidden_tests_missing"
      | "hidden_tests_pass"
      | "invalid_event"
      | "invalid_review"
      | "journal_damaged"
      | "journal_edited"
      | "log_edited"
      | "log_missing"
      | "manifest_mismatch"
      | "no_control"
      | "not_complete"
      | "patch_rejected"
      | "proof_inconclusive"
      | "rerun_failed"
      | "suite_failed"
      | "review_critical"
      | "run_missing"
      | "run_superseded"
      | "secret_found"
      | "snapshot_mismatch"
      | "unknown_contract"
      | "work_not_merged"
      | "work_not_stored";
  }
}
