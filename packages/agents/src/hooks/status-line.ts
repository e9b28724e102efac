import { homedir } from "node:os";
import { join } from "node:path";
import { isFile, readJsonFile } from "@dwp/io";
import { captureProcess } from "@dwp/io/process";
import { openPlan, taskStates } from "@dwp/ledger";
import { readCapacity } from "@dwp/pool";
import { recordReading, statusLineWindows } from "@dwp/pool/internal";
import { isJsonObject, printable, unlessRefused } from "@dwp/wire";
import type { HookCall } from "./call.ts";
import { writeNote } from "./session-notes.ts";

const OWN_LINE_SECONDS = 5;

/** Records the quota and the context use that Claude Code reports, and gives a line to show. */
export async function onStatusLine(call: HookCall): Promise<string> {
  const { input, account, session } = call;
  const reported = isJsonObject(input.context_window) && input.context_window.used_percentage;
  const used = typeof reported === "number" ? Math.round(reported) : undefined;
  recordReading(account, statusLineWindows(input), session);
  const { headroom_pct: headroom } = await readCapacity(account, session);
  const parts = [
    ...(unlessRefused(() => planParts(call, used)) ?? []),
    ...(used === undefined ? [] : [`context ${used}%`]),
    ...(headroom === null ? [] : [`quota ${Math.round(headroom)}% left`]),
  ];
  return printable(parts.join(" · "));
}

/** A project's status line hides the one in the person's own settings, so that one is run from here. */
export async function ownStatusLine({ input, session: { cwd, env } }: HookCall): Promise<string | undefined> {
  const path = join(env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json");
  const settings = isFile(path) ? readJsonFile(path).value : undefined;
  const own = isJsonObject(settings) && isJsonObject(settings.statusLine) && settings.statusLine.command;
  if (typeof own !== "string" || own.includes("--keep-own")) return undefined;
  const run = { cwd, env, input: JSON.stringify(input), timeoutSeconds: OWN_LINE_SECONDS };
  return (
    await captureProcess({ ...run, keepsDaemons: true, command: ["/bin/sh", "-c", own] })
  ).stdout.trimEnd();
}

function planParts({ ref, sessionId }: HookCall, used: number | undefined): string[] {
  const plan = openPlan(ref());
  if (used !== undefined) writeNote(plan.dir, sessionId, "context", used);
  const states = [...taskStates(plan)];
  const done = states.filter(([, state]) => state === "done").length;
  const current = states.find(([, state]) => state === "in_progress" || state === "blocked");
  return [`dwp ${done}/${states.length} done`, ...(current ? [current.join(" ").replace("in_", "in ")] : [])];
}
