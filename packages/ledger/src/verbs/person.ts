import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isFile, listDir } from "@dwp/io";
import type { Actor } from "@dwp/journal";
import { isBlank, lengthOf, Refusal, sha256 } from "@dwp/wire";

/** The person on whose word a verb acts. */
export interface Person {
  readonly authority: string;
  /** A terminal confirmed it. Anything else is recorded, and shown, as unconfirmed. */
  readonly confirmed?: boolean;
}

export function personActor({ authority }: Person): Actor {
  if (isBlank(authority) || lengthOf(authority.trim()) > 100) {
    throw new Refusal({
      code: "invalid_authority",
      message: "The authority must be a person's name of 1 to 100 characters.",
      next: "Pass the name of whoever decides.",
    });
  }
  return { kind: "human", identity: authority.trim() };
}

/** The digest of the plan's prose, which an approval covers. */
export function planDigest(dir: string): string {
  const pages = listDir(dir)
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(dir, name))
    .filter(isFile);
  if (pages.length === 0) {
    throw new Refusal({
      code: "no_plan_text",
      message: `${dir} has no .md file, so there is no plan for a person to approve.`,
      next: `Describe the plan in ${join(dir, "README.md")}.`,
    });
  }
  return sha256(Buffer.concat(pages.map((page) => readFileSync(page))));
}
