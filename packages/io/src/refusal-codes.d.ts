import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    io:
      | "disk_full"
      | "file_not_found"
      | "git_failed"
      | "git_killed"
      | "interrupted"
      | "invalid_encoding"
      | "limit_exceeded"
      | "lock_held"
      | "lock_lost"
      | "not_a_file"
      | "not_a_repository"
      | "path_taken"
      | "permission_denied"
      | "sandbox_unavailable"
      | "spawn_failed"
      | "unsafe_repository";
  }
}
