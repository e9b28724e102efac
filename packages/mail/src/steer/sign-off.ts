import { join } from "node:path";
import { redactSecrets, writeAtomic } from "@dwp/io";
import { openEscalations, type Person, type PlanRef, type SignedOff, signOff } from "@dwp/ledger";
import { resolutionOf, transact } from "@dwp/ledger/internal";
import { assertAccess, envOf } from "@dwp/ledger/rules";
import { sha256 } from "@dwp/wire";

export interface DiffSignoff extends Person {
  readonly task: string;
  readonly criterion: string;
  /** What the person was shown. */
  readonly diff: string;
}

/** A sign-off whose evidence is the diff that the person read. */
export async function signOffDiff(ref: PlanRef, { diff, ...request }: DiffSignoff): Promise<SignedOff> {
  await assertAccess(ref, "person");
  const { task, criterion } = request;
  const text = redactSecrets(
    `The work of ${task}, as shown for the sign-off of ${criterion}.\n\n${diff}\n`,
    envOf(ref),
  );
  const evidencePath = `analysis_results/signoffs/${criterion}-${sha256(text).slice(0, 12)}.diff`;
  writeAtomic(join(ref.dir, evidencePath), text);
  const signed = await signOff(ref, { ...request, evidencePath });
  // A lead would withdraw its question too, but none may be running.
  await transact(ref, { access: "person" }, ({ plan, append }) => {
    for (const asked of openEscalations(plan).filter((one) => one.task === task && one.topic === criterion))
      append(resolutionOf(asked, `It was signed off at seq ${signed.seq}.`));
  });
  return signed;
}
