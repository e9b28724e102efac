import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { explained, findSecret, readJsonFile, redactSecrets } from "@dwp/io";
import { isJournalFile, readJournalFile } from "@dwp/journal";
import { Refusal } from "@dwp/wire";

/** Ids and digests cover a contract, as they do the journal, so both leave as they are or not at all. */
const CONTRACT = /^(contract\.json|contracts\/[^/]+\.json(\.pending)?)$/;

/**
 * The content of a plan's file with its secrets redacted, or nothing if it may be copied as it is.
 * `file` is its plan-relative name. A secret in the journal or a contract is refused. Pass `content` for a file
 * that may still grow, so that what is screened is what leaves.
 */
export function screenPlanFile(
  path: string,
  file: string,
  env: NodeJS.ProcessEnv,
  content?: Buffer,
): Buffer | undefined {
  if (CONTRACT.test(file)) return assertNoSecret(readJsonFile(path).value, file, env);
  if (isJournalFile(file)) {
    for (const line of readJournalFile(path))
      if (line.content.kind === "event")
        assertNoSecret(line.content.event, `${file} line ${line.number}`, env);
    return undefined;
  }

  const bytes = content ?? explained("read", path, () => readFileSync(path));
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const text = bytes.toString(encoding);
  const screened = redactThroughColour(text, env);
  return screened === text ? undefined : Buffer.from(screened, encoding);
}

/** A colour code before or inside a secret hides its shape. */
function redactThroughColour(text: string, env: NodeJS.ProcessEnv): string {
  if (!text.includes("\x1b")) return redactSecrets(text, env);
  const plain = stripVTControlCharacters(text);
  const redacted = redactSecrets(plain, env);
  return redacted === plain ? redactSecrets(text, env) : redacted;
}

function assertNoSecret(value: unknown, where: string, env: NodeJS.ProcessEnv): undefined {
  const secret = findSecret(value, "", env);
  if (!secret) return undefined;
  throw new Refusal({
    code: "secret_found",
    message: `${where} carries ${secret.label} in ${secret.where}. Digests cover that file, so it cannot be redacted, and nothing was copied.`,
    next: "Revoke the secret. Keep this plan's records private, and name only variables in the next one.",
  });
}
