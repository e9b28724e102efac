import { patterned } from "@dwp/wire/schema";
import type * as z from "zod/mini";

type Id = z.ZodMiniString<string>;

export const taskId = (): Id => patterned(/^T-[a-z0-9]+(-[a-z0-9]+)*$/, "a task id such as T-add-login");

export const criterionId = (): Id =>
  patterned(/^AC-[a-z0-9]+(-[a-z0-9]+)*$/, "a criterion id such as AC-login-works");

export const invariantId = (): Id =>
  patterned(/^INV-[a-z0-9]+(-[a-z0-9]+)*$/, "an invariant id such as INV-no-secrets");

export const limitId = (): Id => patterned(/^[a-z][a-z0-9_]*$/, "a limit id such as spend_usd");

export const planName = (): Id =>
  patterned(
    /^PLAN_([0-9]{3,}_)?[a-z0-9]+(_[a-z0-9]+){1,4}$/,
    "a plan name of 2 to 5 lowercase words, such as PLAN_001_slug_tool",
  );

/** Looser than `planName`, as the manifest and the snapshot have it. */
export const planFolderName = (): Id =>
  patterned(/^PLAN_[A-Za-z0-9_-]+$/, "a plan name such as PLAN_001_slug_tool");
