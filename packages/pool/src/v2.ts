export { type Account, type Pool, poolSchema } from "./account/account.ts";
