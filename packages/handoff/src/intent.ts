import { redactSecrets } from "@dwp/io";
import { describeProblems, isJsonObject, type JsonDocument, type Problem, Refusal } from "@dwp/wire";
import { lazySchema, text, validate } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { packetFormat } from "./packet.ts";

const intentFormat = lazySchema(() => {
  const { reason, next, lead, epoch, from } = packetFormat().shape;
  const list = z.optional(z.array(z.unknown()));

  return z.strictObject({
    task: text(),
    reason,
    step: z.optional(z.nullable(z.string())),
    next,
    done: list,
    verified: list,
    not_verified: list,
    open_asks: list,
    decisions: list,
    lanes: list,
    lead,
    epoch,
    from: z.extend(from, { pane: text() }),
  });
});

/** The part of a packet that only its author knows. */
export type Intent = z.output<ReturnType<typeof intentFormat>>;

const EXAMPLE =
  '{"task": "T-api", "reason": "capacity_low", "next": ["rerun the gate"], "from": {"pane": "ada"}}';

/** With the `document` that it came from, a problem names its line. */
export function readIntent(value: unknown, document?: JsonDocument): Intent | Refusal {
  if (!isJsonObject(value)) return invalid("A packet must be a JSON object.");
  const unknown = Object.keys(value).filter((key) => !Object.hasOwn(intentFormat().shape, key));
  if (unknown.length > 0) {
    const known = Object.keys(intentFormat().shape).join(", ");
    return invalid(
      `unknown packet field(s): ${unknown.sort().join(", ")}. The author's fields are: ${known}.`,
    );
  }
  const checked = validate(intentFormat(), value);
  return checked.ok
    ? checked.value
    : invalid(describeProblems("packet", checked.problems.map(withAdvice), document).join("\n"));
}

/** For an agent that ended before it wrote a packet. What it meant to do is lost, and is not guessed. */
export function missingIntent(known: Pick<Intent, "task" | "reason" | "from">): Intent {
  return {
    ...known,
    step: "unknown: the agent ended before it wrote a packet",
    next: ["Read the task and what the checkout holds, then finish the task and run its gates."],
    decisions: [{ intent: "missing" }],
  };
}

function withAdvice(problem: Problem): Problem {
  return problem.path[0] === "next"
    ? { ...problem, message: `${problem.message}; a packet needs next[], the steps to take, in order` }
    : problem;
}

function invalid(problems: string): Refusal {
  return new Refusal({
    code: "invalid_packet",
    message: redactSecrets(problems),
    next: `Correct it. A minimal packet is: ${EXAMPLE}`,
  });
}
