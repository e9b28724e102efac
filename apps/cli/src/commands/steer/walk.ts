/* `dwp answer` at a terminal: each open item in turn, with what it takes to judge it. */
import { createInterface } from "node:readline";
import type { Task } from "@dwp/contract";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { answer, redo, type Speaker } from "@dwp/mail";
import {
  allow,
  type OpenItem,
  openItems,
  proposeAllowance,
  scopeReminder,
  signOffDiff,
} from "@dwp/mail/internal";
import { pendingDiff } from "@dwp/runner/internal";
import { printable, Refusal, someOf } from "@dwp/wire";
import type { Outcome, Session } from "../../shell/command.ts";
import { colorsFor } from "../shared/style.ts";
import { sequelOf } from "./sequel.ts";

interface Walk {
  readonly ref: PlanRef;
  readonly speaker: Speaker;
  readonly session: Session;
}

/** What the person is asked, and what a yes does. Other words are an answer. */
interface Offer {
  readonly question: string;
  accept(): Promise<string>;
}

export async function walk(context: Walk, items: readonly OpenItem[]): Promise<Outcome> {
  const { ref, session } = context;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const lines = terminal[Symbol.asyncIterator]();
  const ask = async (prompt: string): Promise<string | undefined> => {
    terminal.setPrompt(printable(prompt));
    terminal.prompt();
    return (await lines.next()).value?.trim();
  };
  try {
    for (const [at, item] of items.entries()) {
      const plan = openPlan(ref);
      // A lead, or an earlier reply, may have settled it since.
      if (!openItems(plan).some((open) => keyOf(open) === keyOf(item))) continue;
      print(`\n${colorsFor(session).bold(`${at + 1} of ${items.length}: ${item.task ?? "the plan"}`)}`);
      if (!(await settle(context, plan, item, ask))) break;
    }
  } finally {
    terminal.close();
  }
  const left = openItems(openPlan(ref)).filter(({ kind }) => kind !== "circumstance").length;
  const { next } = await sequelOf(ref, undefined, session);
  return {
    text: `\n${left === 0 ? "Nothing waits for you." : `${left} left open.`}\nNext: ${next}`,
    json: { left },
  };
}

/** False if the person has left, with Ctrl-C or Ctrl-D. */
async function settle(
  context: Walk,
  plan: Plan,
  item: OpenItem,
  ask: (prompt: string) => Promise<string | undefined>,
): Promise<boolean> {
  const statement =
    item.kind === "signoff" && `${item.criterion}: ${plan.index.criteria.get(item.criterion)?.statement}`;
  const isJudged = item.kind === "signoff" || item.kind === "judgement";
  const diff = isJudged ? await pendingDiff(plan, plan.index.tasks.get(item.task) as Task) : undefined;
  if (isJudged)
    print(
      coloured(
        diff || (diff === "" ? "It has changed no file." : "Git cannot show its work."),
        context.session,
      ),
    );
  print(printable(statement || (item.asked?.question ?? "")));
  if (item.kind === "circumstance") return true;

  const offer = offerFor(context, item, diff ?? "");
  for (;;) {
    const reply = await ask(
      offer ? `${offer.question} [y/N, or say what must change] ` : "Your answer, or Enter to skip: ",
    );
    if (reply === undefined) return false;
    if (reply === "" || (offer && /^no?$/i.test(reply))) return true;
    try {
      print(
        printable(
          await (offer && /^y(es)?[.!]?$/i.test(reply) ? offer.accept() : inWords(context, item, reply)),
        ),
      );
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      print(printable(`${error.message}\n${error.next}`));
    }
  }
}

function offerFor({ ref, speaker }: Walk, item: OpenItem, diff: string): Offer | undefined {
  const offer = (question: string, act: () => Promise<unknown>, result: string): Offer => ({
    question,
    accept: () => act().then(() => result),
  });
  switch (item.kind) {
    case "signoff": {
      const { task, criterion } = item;
      const sign = (): Promise<unknown> => signOffDiff(ref, { ...speaker, task, criterion, diff });
      return offer(
        `Sign it off as ${speaker.authority}?`,
        sign,
        "Signed off, with that diff as the evidence.",
      );
    }
    case "judgement":
      return offer(
        "Is it a yes?",
        () => answer(ref, { ...speaker, seq: item.asked.seq, text: "yes" }),
        "Answered.",
      );
    case "scope": {
      const widen = async (): Promise<void> => {
        const allowance = await proposeAllowance(ref, item);
        await allow(ref, allowance, speaker);
        if (allowance.file && allowance.file.text === undefined)
          print("The plan file could not be edited to match. To write it afresh: dwp adopt --overwrite");
      };
      return offer(
        `Amend the plan, so that it may change ${someOf(item.paths, 50)}?`,
        widen,
        "Amended. The same work will be judged again.",
      );
    }
    case "stopped":
      return offer("Let it go on?", () => redo(ref, { ...speaker, task: item.task }), "It goes on.");
    default:
      return undefined;
  }
}

async function inWords(
  { ref, speaker }: Walk,
  { asked, task = "" }: OpenItem,
  text: string,
): Promise<string> {
  await (asked
    ? answer(ref, { ...speaker, seq: asked.seq, text })
    : redo(ref, { ...speaker, task, why: text }));
  const reminder = asked ? scopeReminder(openPlan(ref), asked) : [];
  return ["Recorded. Your words go into the next brief.", ...reminder].join("\n");
}

function keyOf(item: OpenItem): string {
  return item.kind === "signoff" ? `${item.task} ${item.criterion}` : String(item.asked.seq);
}

function coloured(diff: string, session: Session): string {
  const { green, red } = colorsFor(session);
  return printable(diff.replaceAll("\r\n", "\n")).replace(/^[+-].*/gm, (line) =>
    (line.startsWith("+") ? green : red)(line),
  );
}

function print(text: string): void {
  process.stdout.write(`${text}\n`);
}
