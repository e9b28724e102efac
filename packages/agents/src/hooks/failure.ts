import { isFile, readTail } from "@dwp/io";
import { openPlan, projectSnapshot } from "@dwp/ledger";
import { isDelegate } from "@dwp/ledger/rules";
import { endOf, maybe, parsedAs, restAfter } from "@dwp/pool/internal";
import * as z from "zod/mini";
import type { HookCall } from "./call.ts";
import type { HookInput } from "./request.ts";
import { leavePacket, taskInHand } from "./task-in-hand.ts";

const TAIL_BYTES = 256 * 1024;
/** An older error was dealt with when it happened, and its limit may be over. */
const RECENT_MS = 60_000;

const transcriptReply = z.object({
  type: z.literal("assistant"),
  timestamp: maybe(z.string()),
  error: maybe(z.string()),
  message: maybe(z.object({ content: z.array(z.object({ text: maybe(z.string()) })) })),
});

/** A turn ended in an API error. Only the error's own field means a limit, never the text around it. */
export async function onFailure(call: HookCall): Promise<undefined> {
  // A lane's lead reads the limit, with its reset, from the agent's output, and writes the packet.
  const { error, text } = isDelegate(call.session.env) ? {} : errorOf(call.input);
  if (error !== "rate_limit") return;
  // Its words tell a short throttle from a spent quota.
  await restAfter(call.account, endOf({ text: typeof text === "string" ? text : "" }), call.session);
  const ref = call.ref();
  const task = await taskInHand(openPlan(ref), ref);
  if (!task) return;
  await leavePacket(ref, task, "usage_limit", call);
  await projectSnapshot(ref);
}

/** The end of a session names no error, so it is taken from the last reply in the transcript. */
function errorOf(input: HookInput): { error?: unknown; text?: unknown } {
  const { hook_event_name: event, error, last_assistant_message: text, transcript_path: path } = input;
  if (event !== "SessionEnd") return { error, text };
  if (typeof path !== "string" || !isFile(path)) return {};
  const tail = readTail(path, TAIL_BYTES).toString();
  const reply = tail
    .split("\n")
    .map((line) => parsedAs(transcriptReply, line))
    .findLast(Boolean);
  const isRecent = Date.now() - Date.parse(reply?.timestamp ?? "") < RECENT_MS;
  return isRecent ? { error: reply?.error, text: reply?.message?.content[0]?.text } : {};
}
