/* What a handoff packet says, apart from the checkout that it describes. That much can pass between machines. */
import type { Run } from "@dwp/delegation/internal";
import { type Intent, missingIntent, type Packet } from "@dwp/handoff";

export function missingIntentOf({ id, task, account, kind }: Run, reason: Packet["reason"]): Intent {
  return missingIntent({ task, reason, from: { pane: id, profile: account, vendor: kind } });
}

export function intentOf(packet: Packet): Intent {
  const { task, reason, step, next, done, verified, not_verified, open_asks, decisions, from } = packet;
  return { task, reason, step, next, done, verified, not_verified, open_asks, decisions, from };
}
