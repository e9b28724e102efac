import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "@dwp/io";
import { defineStatement } from "@dwp/journal/internal";
import { instantOf, prettyJson, Refusal } from "@dwp/wire";
import * as z from "zod/mini";
import { CLOSED_FILE, isClosed } from "../plans/closed.ts";
import { assertPlanFolder, hasContract } from "../plans/folder.ts";
import type { PlanRef } from "../plans/open.ts";
import { confirmationMark } from "../records/marks.ts";
import { stopAsked } from "../records/steering.ts";
import { assertAccess } from "../write/access.ts";
import { transact } from "../write/transaction.ts";
import { type Person, personActor } from "./person.ts";

const planClosed = defineStatement("plan-closed", () => z.object({ closed: z.boolean() }));

/** Closes a plan and stops its run, or opens it again. It deletes nothing. False if the plan was that way already. */
export async function setClosed(ref: PlanRef, closed: boolean, person: Person): Promise<boolean> {
  await assertAccess(ref, "person");
  assertPlanFolder(ref.dir);
  const actor = personActor(person);
  if (isClosed(ref.dir) === closed) return false;
  const path = join(ref.dir, CLOSED_FILE);
  if (closed)
    writeAtomic(
      path,
      prettyJson({ schema: "dwp/plan-closed/v1", by: actor.identity, at: instantOf(Date.now()) }),
    );
  else rmSync(path);
  if (!hasContract(ref.dir)) return true;
  try {
    const signature = { actor, mark: confirmationMark(person.confirmed) };
    await transact(ref, { access: "person" }, ({ append }) => {
      if (closed) append({ ...stopAsked.draft({}), ...signature });
      append({ ...planClosed.draft({ closed }), ...signature });
    });
  } catch (error) {
    // A plan that can no longer be opened is one that people want out of the way.
    if (!(error instanceof Refusal)) throw error;
    ref.warn?.(`Its journal does not record this. ${error.message}`);
  }
  return true;
}
