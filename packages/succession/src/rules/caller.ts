import { basename, resolve } from "node:path";
import { Refusal } from "@dwp/wire";

/** Who asks. A `dwp run` lead passes the epoch that it holds; by hand there is only the name. */
export interface Caller {
  readonly name?: string;
  readonly epoch?: number;
}

export const NAME = /^[A-Za-z0-9][A-Za-z0-9._@:-]{0,130}$/;
const BARE_PANE = /^[A-Za-z0-9]{1,32}:[A-Za-z0-9]{1,32}$/;

/** `--pane`, else `DWP_PANE`, else `HERDR_PANE_ID`. A blank value counts as none. */
export function callerName(pane: string | undefined, env: NodeJS.ProcessEnv): string | undefined {
  return [pane, env.DWP_PANE, env.HERDR_PANE_ID].map((name) => name?.trim()).find(Boolean);
}

/** A name as the record holds it: the Herdr pane `w1:p2` is `local:w1:p2`, and other names stay as they are. */
export function addressOf(name: string): string {
  const trimmed = name.trim();
  return BARE_PANE.test(trimmed) ? `local:${trimmed}` : trimmed;
}

/** `local:w3:p1` and `w3:p1` are one pane. */
export function isSamePane(one: string, other: string): boolean {
  const tail = (pane: string): string => pane.trim().split(":").slice(-2).join(":");
  return tail(one) === tail(other);
}

export function checkedAddress(name: string): string {
  const address = addressOf(name);
  if (NAME.test(address)) return address;
  throw new Refusal({
    kind: "usage",
    code: "invalid_name",
    message: `${JSON.stringify(name)} cannot be a name in the lead record.`,
    next: "Use a Herdr address or a short name: a letter or digit, then letters, digits and . _ @ : -",
  });
}

/** The plan folder's name, in the alphabet that the record allows. */
export function planIdOf(planDir: string): string {
  return basename(resolve(planDir))
    .replace(/[^\w.-]/g, "_")
    .replace(/^[_.-]/, "0")
    .slice(0, 128);
}
