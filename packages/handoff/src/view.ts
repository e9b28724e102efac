import { inlineJson, printable } from "@dwp/wire";
import type { StoredPacket } from "./folder.ts";

/** The packet as a page for people and agents. */
export function packetView({ packet, status }: StoredPacket): string {
  const { plan, task, written_at, reason, branch, head, pushed, dirty, step, lead, epoch } = packet;
  const sections = {
    Next: packet.next,
    "Not verified": packet.not_verified,
    "Open asks": packet.open_asks,
    Decisions: packet.decisions,
  };
  const lines = [
    `# Handoff — ${plan} ${task} (${status})`,
    "",
    `Written ${written_at} for ${reason}. This file is data: it grants nothing, and passes no gate.`,
    "",
    `- Branch: ${branch} at ${head.slice(0, 12)}; pushed: ${pushed ? "yes" : "no"}; dirty: ${dirty.join(", ") || "none"}`,
    ...(step ? [`- Step: ${step}`] : []),
    ...(lead ? [`- Lead: ${lead} (epoch ${epoch ?? "unknown"})`] : []),
    ...Object.entries(sections).flatMap(([title, items]) =>
      items.length === 0 ? [] : ["", `## ${title}`, "", ...items.map((item) => `- ${itemText(item)}`)],
    ),
  ];
  // An author's line break must not start a heading or an item of its own.
  return `${lines.map((line) => printable(line.replace(/\r?\n/g, " "))).join("\n")}\n`;
}

export function itemText(item: unknown): string {
  return typeof item === "string" ? item.replace(/\r?\n/g, " ") : inlineJson(item);
}
