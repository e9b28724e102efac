import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    authoring:
      | "already_approved"
      | "file_exists"
      | "invalid_link"
      | "invalid_plan_file"
      | "no_plan_file"
      | "plan_file_behind"
      | "plan_name_mismatch"
      | "plan_not_found"
      | "secret_found";
  }
}
