import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    succession:
      | "already_led"
      | "already_the_lead"
      | "earlier_successor"
      | "epoch_moved"
      | "herdr_refused"
      | "hold_lost"
      | "hold_released"
      | "invalid_message"
      | "invalid_name"
      | "invalid_store"
      | "lead_alive"
      | "limit_exceeded"
      | "name_in_use"
      | "no_lead"
      | "not_a_successor"
      | "not_the_lead"
      | "outside_herdr"
      | "own_successor"
      | "reason_needed"
      | "repository_unknown"
      | "store_mismatch"
      | "store_unreachable";
  }
}
