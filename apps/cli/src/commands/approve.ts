import { relative } from "node:path";
import { approve, type Proposal, proposeApproval } from "@dwp/authoring";
import { planToApprove } from "@dwp/authoring/internal";
import { contractId, isGranted } from "@dwp/contract";
import { personActor } from "@dwp/ledger/internal";
import { defineCommand, type Session } from "../shell/command.ts";
import { confirmAtTerminal } from "./shared/confirm.ts";
import { planRef, stepForPlan, WRITE_OPTIONS } from "./shared/plan.ts";
import { describeProposal, proposalJson } from "./shared/proposal.ts";

const UNATTENDED =
  "To run it unattended: commit your files, `dwp pool add NAME --kind KIND`, then `dwp run`.";

export const command = defineCommand({
  summary: "Show what a plan authorizes, or what its edited file changes, and approve it",
  args: { "[file]": "the plan file; default: the one that the plan was made from" },
  options: {
    by: { value: "NAME", required: true, help: "the person who approves" },
    note: { value: "TEXT", help: "why; kept in the journal" },
    "dry-run": { help: "show it, and record nothing" },
    ...WRITE_OPTIONS,
  },
  async run(options, session, [file]) {
    const authority = personActor({ authority: options.by }).identity;
    const ref = planRef({ ...options, plan: options.plan ?? planToApprove(file, session) }, session);
    const proposal = await proposeApproval(ref, { cwd: session.cwd, authority, file });
    const isChange = proposal.kind !== "unchanged";
    const shown = isChange ? [describeProposal(proposal)] : [];
    const isAsking = isChange && !options["dry-run"] && process.stdin.isTTY === true;
    // A question goes to stderr, and so must what it is about.
    if (isAsking) session.progress(shown.splice(0).join(""));
    for (const warning of proposal.warnings) session.warn(warning);

    const confirmed = isAsking && (await confirmAtTerminal(`Approve this as ${authority}?`, session));
    if (!options["dry-run"]) await approve(ref, proposal, { authority, confirmed, note: options.note });
    const isPending = isChange && options["dry-run"];
    const result = isPending ? "Nothing was recorded." : resultLine(proposal, authority, confirmed, session);
    const canRun =
      !isPending && proposal.kind === "approval" && isGranted(proposal.contract, "git_operations");
    const unattended = stepForPlan(UNATTENDED, ref.dir, session);
    const next = stepForPlan(isPending ? "dwp approve --by NAME" : "dwp next", ref.dir, session);
    return {
      text: [...shown, result, ...(canRun ? [unattended] : []), `Next: ${next}`].join("\n"),
      json: { ...proposalJson(proposal), recorded: isChange && !isPending, confirmed, next },
    };
  },
});

function resultLine(
  { kind, contract, file }: Proposal,
  authority: string,
  confirmed: boolean,
  { cwd }: Session,
): string {
  const { plan, revision } = contract;
  if (kind === "unchanged")
    return `Nothing to approve: ${relative(cwd, file)} matches revision ${revision} of ${plan}.`;
  const who = confirmed ? authority : `${authority} (unconfirmed: no terminal)`;
  const what = kind === "approval" ? `Approved ${plan}` : `Amended ${plan} to revision ${revision}`;
  return `${what}, contract ${contractId(contract).slice(0, 12)}, by ${who}.`;
}
