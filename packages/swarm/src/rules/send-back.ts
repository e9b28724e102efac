import { sentBack } from "@dwp/runner/internal/watch";
import { type Effect, record, say } from "./effects.ts";
import type { Feedback } from "./statements.ts";

/** For work that is not at fault. The effect `send_back` would spend one of the task's retries. */
export function sendBackWithoutRetry(feedback: Feedback): Effect[] {
  return [record(sentBack.draft(feedback)), say("retry", `sent back: ${feedback.cause}`, feedback.task)];
}
