import { resolve } from "node:path";
import { hashFile, isFile } from "@dwp/io";
import { tryGit } from "@dwp/io/git";
import { missingMarker, TERMINAL_MARKER } from "@dwp/ledger/internal";
import { depthRefusal, isDelegate } from "@dwp/ledger/rules";
import { printable, Refusal } from "@dwp/wire";
import type { Session } from "../../shell/command.ts";

const AUTHORIZING_PHRASE = "yes, I authorize this";

export const HUMAN_NOTE_OPTION = {
  "human-note": { value: "FILE", help: "a note that the person wrote; needed without a terminal" },
} as const;

/** True if a person at a terminal agreed, false if there is no terminal to ask. A "no" is a refusal. */
export async function confirmAtTerminal(question: string, session: Session): Promise<boolean> {
  if (isDelegate(session.env)) throw depthRefusal("act for a person");
  const reply = await askAtTerminal(`${question} [y/N] `);
  if (reply === undefined) return false;
  if (/^y(es\b.*)?$/i.test(reply)) return true;
  throw declined();
}

/** The standard's proof that a person is acting: a note that they wrote, or a phrase typed at a terminal. */
export async function humanMarker(
  note: string | undefined,
  session: Session,
): Promise<{ marker: string; confirmed: boolean }> {
  if (isDelegate(session.env)) throw depthRefusal("act for a person");
  if (note !== undefined) {
    const path = resolve(session.cwd, note);
    if (!isFile(path))
      throw new Refusal({
        code: "no_human_marker",
        message: `The human-authority marker ${note} is not a file.`,
        next: missingMarker().next,
      });
    return {
      marker: `human authority marker: note ${note} sha256:${hashFile(path).slice(0, 16)}`,
      confirmed: false,
    };
  }
  const reply = await askAtTerminal(`Type "${AUTHORIZING_PHRASE}" to go on: `);
  if (reply !== AUTHORIZING_PHRASE) throw missingMarker();
  return { marker: TERMINAL_MARKER, confirmed: true };
}

/** Who is at the keyboard, when no flag says. */
export async function personName(session: Session): Promise<string> {
  return (await nameInGit(session)) || session.env.USER || "the developer";
}

export function nameInGit({ cwd }: Session): Promise<string | undefined> {
  return tryGit(cwd, ["config", "user.name"]);
}

/** Undefined without a terminal. */
export async function askAtTerminal(prompt: string): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const { createInterface } = await import("node:readline/promises");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D close the prompt without an answer, and count as "no".
  const closed = new Promise<string>((done) => terminal.once("close", () => done("")));
  try {
    return (await Promise.race([terminal.question(printable(prompt)).catch(() => ""), closed])).trim();
  } finally {
    terminal.close();
  }
}

function declined(): Refusal {
  return new Refusal({
    code: "declined",
    message: "Not confirmed, so nothing was recorded.",
    next: "Run it again when you agree.",
  });
}
