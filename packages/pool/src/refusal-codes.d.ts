import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    pool:
      | "accounts_leased"
      | "accounts_paused"
      | "accounts_unavailable"
      | "bad_capacity_setting"
      | "invalid_pool"
      | "no_account"
      | "pool_spent"
      | "secret_found"
      | "unknown_account"
      | "usage";
  }
}
