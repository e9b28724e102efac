import { randomUUID } from "node:crypto";
import { readIntent, writePacket } from "@dwp/handoff";
import { packetSchema } from "@dwp/handoff/v1";
import { openPlan } from "@dwp/ledger";
import { findTask } from "@dwp/ledger/queries";
import { callerName } from "@dwp/succession";
import { orThrow } from "@dwp/wire";
import * as z from "zod/mini";
import { command as handoff } from "../handoff.ts";
import { planRef } from "../shared/plan.ts";
import { defineTool, described, run, text, verbOf } from "./tool.ts";

/** A packet's author must differ from its successor. Each agent has its own server, so a name for each process will do. */
const OWN_NAME = `agent-${randomUUID().slice(0, 8)}`;

const list = (description: string): z.ZodMiniOptional<z.ZodMiniArray<z.ZodMiniString<string>>> =>
  z.optional(described(z.array(z.string()), description));

export const handoffTool = defineTool({
  description:
    "Pass a task to another agent. `write` leaves a packet when your quota or context runs low: reach a safe point first, and stop afterwards. `accept` takes up a packet that an earlier agent left. `show` prints one.",
  input: {
    action: z._default(z.enum(["write", "accept", "show"]), "write"),
    task: text("The task's id."),
    reason: z.optional(described(packetSchema.shape.reason.clone(), "Needed to write.")),
    next: list("Needed to write: the steps that your successor should take, in order."),
    step: z.optional(text("Where in the task you are.")),
    done: list("What you have finished."),
    not_verified: list("What you changed and have not checked."),
    decisions: list("Choices that your successor should not have to make again."),
  },
  async call({ action, plan, pane: named, task: name, ...fields }, session) {
    const pane = callerName(named, session.env) ?? OWN_NAME;
    const ref = planRef({ plan, pane }, session);
    const task = orThrow(findTask(openPlan(ref), name)).id;
    if (action !== "write") return run(verbOf(handoff, action), { plan, pane, task }, session);
    const intent = orThrow(readIntent({ ...fields, task, from: { pane } }));
    const stored = await writePacket(ref, { intent, cwd: session.cwd });
    return { json: stored, text: `Left the packet ${stored.path}.\nNext: stop. Your successor accepts it.` };
  },
});
