import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    handoff:
      | "author_unknown"
      | "caller_unknown"
      | "invalid_packet"
      | "not_a_repository"
      | "not_pushed"
      | "nothing_pending"
      | "own_packet"
      | "packet_accepted"
      | "packet_mismatch"
      | "packet_not_found"
      | "packet_superseded"
      | "secret_found"
      | "task_done";
  }
}
