import { relative } from "node:path";
import { approve, type Proposal, proposeApproval } from "@dwp/authoring";
import { planToApprove } from "@dwp/authoring/internal";
import { contractId, isGranted } from "@dwp/contract";
import { isFile } from "@dwp/io";
import { personActor } from "@dwp/ledger/internal";
import { poolPath } from "@dwp/pool";
import { declarePool } from "@dwp/runner/internal";
import { countOf } from "@dwp/wire";
import { defineCommand, type Session } from "../shell/command.ts";
import { usageError } from "../shell/usage.ts";
import { describePool, poolToDeclare } from "./shared/accounts.ts";
import { confirmAtTerminal, nameInGit } from "./shared/confirm.ts";
import { planRef, stepForPlan, WRITE_OPTIONS } from "./shared/plan.ts";
import { describeProposal, proposalJson } from "./shared/proposal.ts";
import { sequelOf } from "./steer/sequel.ts";

const UNATTENDED = "To have agents do it: `dwp run`, which offers the agent CLIs that it finds.";

export const command = defineCommand({
  summary: "Show what a plan authorizes, or what its edited file changes, and approve it",
  args: { "[file]": "the plan file; default: the one that the plan was made from" },
  options: {
    by: { value: "NAME", help: "the person who approves; default: your name in git" },
    note: { value: "TEXT", help: "why; kept in the journal" },
    "dry-run": { help: "show it, and record nothing" },
    ...WRITE_OPTIONS,
  },
  async run(options, session, [file]) {
    const authority = personActor({ authority: options.by ?? (await approverOf(session)) }).identity;
    const ref = planRef({ ...options, plan: options.plan ?? planToApprove(file, session) }, session);
    const proposal = await proposeApproval(ref, { cwd: session.cwd, authority, file });
    const pool = poolToDeclare(ref.dir, proposal.contract, session);
    const shown = [
      ...(proposal.kind === "unchanged" ? [] : [describeProposal(proposal)]),
      ...(pool ? [describePool(pool)] : []),
    ];
    const isChange = shown.length > 0;
    const isAsking = isChange && !options["dry-run"] && process.stdin.isTTY === true;
    // A question goes to stderr, and so must what it is about.
    if (isAsking) session.progress(shown.splice(0).join("\n"));
    for (const warning of proposal.warnings) session.warn(warning);

    const confirmed = isAsking && (await confirmAtTerminal(`Approve this as ${authority}?`, session));
    if (!options["dry-run"]) {
      await approve(ref, proposal, { authority, confirmed, note: options.note });
      if (pool) await declarePool(ref, () => pool, { authority, confirmed });
    }
    const isPending = isChange && options["dry-run"];
    const results = [
      ...(pool && proposal.kind === "unchanged" ? [] : [resultLine(proposal, authority, confirmed, session)]),
      ...(pool ? [`The plan may use ${countOf(pool.accounts.length, "account")} of yours.`] : []),
    ];
    const canRun = isGranted(proposal.contract, "git_operations");
    const step = canRun && (pool || isFile(poolPath(ref.dir))) ? "dwp run" : "dwp next";
    const hint =
      canRun && step !== "dwp run" && proposal.kind === "approval"
        ? [stepForPlan(UNATTENDED, ref.dir, session)]
        : [];
    const sequel = proposal.kind === "amendment" ? await sequelOf(ref, undefined, session) : undefined;
    const next =
      sequel?.running && !isPending
        ? sequel.next
        : stepForPlan(isPending ? "dwp approve" : step, ref.dir, session);
    return {
      text: [
        ...shown,
        ...(isPending ? ["Nothing was recorded."] : [...results, ...hint]),
        `Next: ${next}`,
      ].join("\n"),
      json: {
        ...proposalJson(proposal),
        accounts: pool?.accounts,
        recorded: isChange && !isPending,
        confirmed,
        next,
      },
    };
  },
});

/** An approval names a person, so there is no fallback such as the login name. */
async function approverOf(session: Session): Promise<string> {
  const name = await nameInGit(session);
  if (name) return name;
  throw usageError("Git has no user.name, so --by must say who approves.", 'dwp approve --by "Your Name"');
}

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
