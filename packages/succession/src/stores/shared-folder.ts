/* For a store outside the plan folder: two leads may still share that folder, and so its lock. */
import { type LockOptions, withPlanLock } from "@dwp/io";
import type { LeadEntry } from "../rules/record.ts";
import { type Grip, MEMBER } from "./backend.ts";
import { grabFile } from "./file-holds.ts";
import { holdsDir } from "./folder.ts";
import type { Holding } from "./holding.ts";
import { pastSilentMembers } from "./silence.ts";

/** A takeover also takes the plan lock from the old lead. */
export function swapInFolder(
  planDir: string,
  { via }: LeadEntry,
  lock: LockOptions | undefined,
  swap: () => Promise<boolean>,
): Promise<boolean> {
  return via === "takeover" ? withPlanLock(planDir, pastSilentMembers(planDir, lock), swap) : swap();
}

/** The store forgets whose an expired hold was, so a member's heartbeat also shows in the plan folder. */
export function withEcho(planDir: string, key: string, holding: Holding, grip: Grip): Grip {
  const echo = key.startsWith(MEMBER) && grabFile(holdsDir(planDir), key, { ...holding, value: null });
  if (!echo) return grip;
  return {
    ...grip,
    renew: () => echo.renew().then(grip.renew),
    release: () => echo.release().finally(grip.release),
  };
}
