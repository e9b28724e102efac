import type { PlanRef } from "@dwp/ledger";
import { assertPlanFolder } from "@dwp/ledger/folder";
import { type StoreChoice, usesHerdr } from "@dwp/succession/internal";
import { Refusal } from "@dwp/wire";
import type { OptionValues, Session } from "../../shell/command.ts";
import { PANE_OPTION, planRef, READ_OPTIONS } from "../shared/plan.ts";

export const LEAD_OPTIONS = {
  ...READ_OPTIONS,
  ...PANE_OPTION,
  store: {
    value: "URL",
    help: "file, herdr, etcd://host:port[,host:port] or an addon's; default: DWP_STORE, else the one that the plan remembers",
  },
} as const;

export const EPOCH_OPTION = {
  epoch: { value: "N", number: "integer", help: "only if the record is still at this epoch" },
} as const;

export const EXIT_CODES = {
  denied: 4,
  store_unreachable: 1,
  plan_not_found: 2,
  plan_ambiguous: 2,
  caller_unknown: 6,
  outside_herdr: 6,
};

export function leadContext(
  options: OptionValues<typeof LEAD_OPTIONS>,
  session: Session,
): { ref: PlanRef; choice: StoreChoice } {
  const ref = planRef(options, session);
  assertPlanFolder(ref.dir);
  return {
    ref,
    choice: { url: options.store, fallback: usesHerdr(ref.dir, session.env) ? "herdr" : "file" },
  };
}

export function nameOf({ caller }: PlanRef): string {
  if (caller?.name !== undefined) return caller.name;
  throw new Refusal({
    code: "caller_unknown",
    message: "The caller has no name.",
    next: "Pass --pane NAME, or set DWP_PANE. Any short name will do.",
  });
}
