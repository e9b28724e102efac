import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { WORKSPACE } from "#kit/sandbox.ts";

/** The text of each page of the manual. The folders beside them hold the reference and the contributors' pages. */
export const MANUAL = readdirSync(join(WORKSPACE, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => readFileSync(join(WORKSPACE, "docs", name), "utf8"));

/** The manual's code blocks in one language. */
export const blocksIn = (language: string) =>
  MANUAL.flatMap((page) =>
    Array.from(page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")), ([, block]) => block),
  );
