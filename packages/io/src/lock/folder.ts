import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "@dwp/wire";
import { errorCode } from "../files/errors.ts";
import { linkUnlessTaken, temporarySibling } from "../files/write.ts";
import { isGone, OWNER_FILE, type Owner, ownerText, readOwner, type Sighting } from "./owner.ts";

/** Takes a free lock. The folder appears with its owner inside, because the reference breaks an empty one. */
export function createLock(lockDir: string, me: Owner): boolean {
  const draft = temporarySibling(lockDir);
  mkdirSync(draft);
  try {
    writeFileSync(join(draft, OWNER_FILE), ownerText(me));
    // A rename would replace an empty folder, which may be the reference between its two steps.
    if (existsSync(lockDir)) return false;
    renameSync(draft, lockDir);
    return true;
  } catch (error) {
    if (errorCode(error) === "ENOTEMPTY" || errorCode(error) === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/**
 * Replaces the holder that was seen, in place. Deleting the folder instead would let a slow second
 * breaker delete the lock of the first.
 */
export function takeOver(lockDir: string, seen: Sighting, me: Owner): boolean {
  const ownerFile = join(lockDir, OWNER_FILE);
  const draft = temporarySibling(ownerFile);
  try {
    writeFileSync(draft, ownerText(me));
    if (!claimSuccession(lockDir, seen, draft) || readOwner(ownerFile).text !== seen.text) return false;
    renameSync(draft, ownerFile);
    return true;
  } catch (error) {
    if (errorCode(error) === "ENOENT") return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

export function isOwnedBy(lockDir: string, me: Owner): boolean {
  return readOwner(join(lockDir, OWNER_FILE)).owner?.token === me.token;
}

export function refreshLock(lockDir: string, me: Owner): void {
  const ownerFile = join(lockDir, OWNER_FILE);
  const draft = temporarySibling(ownerFile);
  writeFileSync(draft, ownerText(me));
  renameSync(draft, ownerFile);
}

/** Moves the folder away first, so that nobody sees it half deleted. */
export function releaseLock(lockDir: string, me: Owner): void {
  if (!isOwnedBy(lockDir, me)) return;
  const released = temporarySibling(lockDir);
  renameSync(lockDir, released);
  rmSync(released, { recursive: true, force: true, maxRetries: 3 });
}

/** One process can link the claim that is named after a holder. If it dies too, it is succeeded the same way. */
function claimSuccession(lockDir: string, { text }: Sighting, draft: string): boolean {
  for (let name = sha256(text); ; name = sha256(name)) {
    const claim = join(lockDir, `successor-${name}`);
    if (linkUnlessTaken(draft, claim)) return true;
    const rival = readOwner(claim).owner;
    if (rival && !isGone(rival)) return false;
  }
}
