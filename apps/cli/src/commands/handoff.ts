import { join, relative, resolve } from "node:path";
import {
  acceptPacket,
  findPacket,
  packetView,
  readIntent,
  type StoredPacket,
  writePacket,
} from "@dwp/handoff";
import { closeSpentPane, itemText } from "@dwp/handoff/internal";
import { readJsonFile, readJsonStdin } from "@dwp/io";
import type { PlanRef } from "@dwp/ledger";
import { callerName } from "@dwp/succession";
import { isJsonObject, orThrow } from "@dwp/wire";
import { type CommandGroup, defineCommand, type Session } from "../shell/command.ts";
import { usageError } from "../shell/usage.ts";
import { warnOfLowCapacity } from "./shared/capacity.ts";
import { PANE_OPTION, planRef, READ_OPTIONS } from "./shared/plan.ts";

const OPTIONS = { ...READ_OPTIONS, ...PANE_OPTION } as const;
const CHOICE = {
  packet: { value: "PATH", help: "default: the newest" },
  task: { value: "TASK", help: "only this task's packets" },
} as const;
const exitCodes = { error: 2, denied: 3, nothing_pending: 1 };

const write = defineCommand({
  summary: "Leave a packet for a successor, about the checkout that you are in",
  options: {
    ...OPTIONS,
    json: { value: "FILE", help: "your fields (task, reason, next, from, ...); - reads stdin" },
    task: { value: "TASK", help: "beats the file's; default: a lane's own" },
    next: { value: "TEXT", repeatable: true, help: "a step that your successor should take" },
    done: { value: "TEXT", repeatable: true, help: "something that you have finished" },
    reason: {
      value: "REASON",
      help: "beats the file's: capacity_critical, capacity_low, context_pressure, usage_limit or lead_handover",
    },
    "cross-host": { help: "the successor is on another machine: demand a clean, pushed checkout" },
  },
  exitCodes,
  async run(options, session) {
    const ref = planRef(options, session);
    const { json: file, next, done } = options;
    if (file === undefined && (options.reason === undefined || next.length === 0))
      throw usageError(
        "A packet needs --reason and --next, or --json.",
        "dwp handoff write --reason capacity_low --next 'THE NEXT STEP'",
      );
    const document =
      file === undefined
        ? undefined
        : file === "-"
          ? await readJsonStdin()
          : readJsonFile(resolve(session.cwd, file));
    const value = document ? document.value : { from: { pane: callerName(options.pane, session.env) } };
    const fields = isJsonObject(value)
      ? {
          ...value,
          task: options.task ?? value.task ?? session.env.DWP_TASK,
          reason: options.reason ?? value.reason,
          ...(next.length > 0 && { next }),
          ...(done.length > 0 && { done }),
        }
      : value;
    const intent = orThrow(readIntent(fields, document));
    const stored = await writePacket(ref, { intent, cwd: session.cwd, crossHost: options["cross-host"] });
    return { json: jsonOf(ref, stored), text: pathOf(ref, stored, session) };
  },
});

const accept = defineCommand({
  summary: "Take up a packet, if the checkout is as its author left it",
  options: { ...OPTIONS, ...CHOICE, by: { value: "ADDRESS", help: "recorded as the successor" } },
  exitCodes,
  async run(options, session) {
    const ref = planRef(options, session);
    const { cwd, env } = session;
    // A lane takes up its own packet, whatever other lanes have left since.
    const own =
      options.task === undefined
        ? { packet: env.DWP_PACKET || undefined, task: env.DWP_TASK || undefined }
        : {};
    const choice = { packet: options.packet ?? own.packet, task: options.task ?? own.task };
    await warnOfLowCapacity(ref, "a handoff", session);
    const stored = await acceptPacket(ref, { ...choice, cwd, by: options.by });
    const closed = await closeSpentPane(ref, stored.packet);
    if (closed) session.progress(`Closed the pane of ${closed}.`);
    const { task, next } = stored.packet;
    const heading = `accepted ${pathOf(ref, stored, session)} for ${task}; its gates must run again. Next:`;
    return {
      json: jsonOf(ref, stored),
      text: [heading, ...next.map((step) => `  - ${itemText(step)}`)].join("\n"),
    };
  },
});

const show = defineCommand({
  summary: "Print a packet",
  options: {
    ...OPTIONS,
    ...CHOICE,
    pending: { help: "only one that waits for a successor; exit 1 if there is none" },
  },
  exitCodes,
  async run({ packet, task, pending, ...options }, session) {
    const ref = planRef(options, session);
    const stored = findPacket(ref, { packet, task, pending, cwd: session.cwd });
    if (stored)
      return {
        json: jsonOf(ref, stored),
        text: `${pathOf(ref, stored, session)}\n${packetView(stored).trimEnd()}`,
      };
    const message = pending ? "no pending handoff packet" : "no handoff packet";
    return {
      json: { packet: null, path: null, status: null, message },
      text: message,
      exitCode: pending ? 1 : 0,
    };
  },
});

export const command: CommandGroup = {
  summary: "Pass a task to another agent with a packet",
  verbs: { write, accept, show },
};

function jsonOf({ dir }: PlanRef, { packet, path, status }: StoredPacket): object {
  return { packet, path: join(dir, path), status };
}

function pathOf({ dir }: PlanRef, { path }: StoredPacket, { cwd }: Session): string {
  return relative(cwd, join(dir, path));
}
