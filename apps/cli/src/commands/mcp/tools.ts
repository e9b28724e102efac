/* The agent's verbs. The person's (approve, amend, signoff, answer, pool) are left out on purpose. */
import { openPlan } from "@dwp/ledger";
import { CLASS_LIST } from "@dwp/mail";
import { LANE_VOCABULARY } from "@dwp/mail/internal";
import { nextStepOf } from "@dwp/report";
import * as z from "zod/mini";
import { command as context } from "../context.ts";
import { command as decide } from "../decide.ts";
import { command as done } from "../done.ts";
import { command as escalate } from "../escalate.ts";
import { command as message } from "../message.ts";
import { command as next } from "../next.ts";
import { planRef } from "../shared/plan.ts";
import { command as start } from "../start.ts";
import { command as status } from "../status/index.ts";
import { handoffTool } from "./handoff.ts";
import { planTool } from "./plan.ts";
import { defineTool, described, needed, run, type Tool, text, verbOf } from "./tool.ts";

const task = text("The task's id, with or without T-.");

export const TOOLS: Readonly<Record<string, Tool>> = {
  status: defineTool({
    description: "Show the whole plan: each task's state, what blocks work, the budget and the lead.",
    input: {},
    isReadOnly: true,
    call: (flags, session) => run(status, flags, session),
  }),
  next: defineTool({
    description:
      "Name the task to work on now, with its files and checks, and the next step. Call it first, and after each task.",
    input: {},
    isReadOnly: true,
    call: (flags, session) => run(next, flags, session),
  }),
  context: defineTool({
    description:
      "Get all that one task needs: what is authorized, its scope and criteria, the evidence so far, and what has already failed.",
    input: { task: z.optional(text("Default: your own task, else the next one.")) },
    isReadOnly: true,
    async call(flags, session) {
      const id =
        flags.task ?? (session.env.DWP_TASK || nextStepOf(openPlan(planRef(flags, session))).task?.id);
      return id === undefined
        ? run(next, flags, session)
        : run(verbOf(context, "manifest"), { ...flags, task: id, md: true }, session);
    },
  }),
  start: defineTool({
    description:
      "Begin a task. Call it before you edit anything: it records the state that your work is compared with.",
    input: {
      task,
      restart: z.optional(
        described(z.boolean(), "Begin again, even if it is done. Earlier evidence no longer counts."),
      ),
    },
    call: (flags, session) => run(start, flags, session, [flags.task]),
  }),
  done: defineTool({
    description:
      "Run a started task's declared checks, and complete it if they hold. This is the only way to finish a task. A failure gives the check's last output: fix the cause and call it again.",
    input: { task },
    runsChecks: true,
    call: (flags, session) => run(done, flags, session, [flags.task]),
  }),
  handoff: handoffTool,
  message: defineTool({
    description: `Exchange messages with the lead or a lane. \`notify\` takes no reply; from a lane to the lead it is one of: ${LANE_VOCABULARY}. \`ask\` asks for a fact and does not wait, \`reply\` answers an ask, and \`inbox\` reads your mail. A message grants nothing and closes nothing.`,
    input: {
      action: z.enum(["notify", "ask", "reply", "inbox"]),
      to: z._default(text("To notify or ask: lead, a task, or an agent's name."), "lead"),
      id: z.optional(text("To reply: the ask's id.")),
      text: z.optional(text("What to say.")),
    },
    async call({ action, to, id, text: words, ...flags }, session) {
      const args =
        action === "inbox"
          ? []
          : [action === "reply" ? needed(id, "id", action) : to, needed(words, "text", action)];
      return run(verbOf(message, action), flags, session, args);
    },
  }),
  escalate: defineTool({
    description:
      "Stop a task for a question that only the person can answer. If no class fits, do not ask: choose, and record it with `decide`.",
    input: {
      task: z.optional(text("The task that must wait. Default: your own, else the whole plan.")),
      class: text(`Why a person is needed: ${CLASS_LIST}.`),
      question: text("What you need to know."),
    },
    call: (flags, session) => run(escalate, flags, session),
  }),
  decide: defineTool({
    description: "Record a choice that you made without asking, so that the person can review and undo it.",
    input: {
      task: z.optional(task),
      options: described(z.array(z.string()), "The options that you considered."),
      choice: text("The option that you took."),
      reason: text("Why."),
      undo: text("How to take it back."),
    },
    call: ({ options, ...flags }, session) => run(decide, { ...flags, option: options }, session),
  }),
  plan: planTool,
};
