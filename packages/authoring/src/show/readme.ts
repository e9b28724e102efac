import type { Contract } from "@dwp/contract";
import { printable } from "@dwp/wire";
import { markdownText } from "@dwp/wire/markdown";
import { nameOf } from "../file/names.ts";
import { termsOf } from "./terms.ts";
import { showTerms } from "./text.ts";

const BEGIN =
  "<!-- dwp:begin. `dwp approve` rewrites this part from the plan file. Put your own notes outside it. -->";
const END = "<!-- dwp:end -->";

/** The plan's README with our part brought up to date. One that has no such part is not ours, and is kept. */
export function readmeFor(contract: Contract, existing?: string): string {
  if (existing === undefined) return `# ${markdownText(nameOf(contract))}\n\n${block(contract)}\n`;
  const [begin, end] = [existing.indexOf(BEGIN), existing.lastIndexOf(END)];
  if (begin < 0 || end < begin) return existing;
  return existing.slice(0, begin) + block(contract) + existing.slice(end + END.length);
}

/** Indented as code, so that the plan's words stay text. */
function block(contract: Contract): string {
  const terms = printable(showTerms(termsOf(contract))).replace(/^(?=.)/gm, "    ");
  const guide =
    "`dwp next` names the next task, `dwp start TASK` begins it, and `dwp done TASK` runs its checks.";
  return [BEGIN, terms, guide, END].join("\n\n");
}
