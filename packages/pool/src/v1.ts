export { type Account, type Pool, poolSchemaV1 as poolSchema } from "./account/account.ts";
