import { shellWord } from "@dwp/wire/shell";
import type { Policy } from "./policy-shape.ts";

/** The folder in which a criterion's check runs, from the plan's root. Nothing for the root itself. */
export function folderOfCheck(policy: Policy, criterion: string): string | undefined {
  const folder = policy.checks?.[criterion]?.cwd ?? policy.cwd;
  return folder === "." ? undefined : folder;
}

/** A check as one would type it at the plan's root, with its folder and its variables. */
export function checkAsTyped(policy: Policy, criterion: string, check: string): string {
  const folder = folderOfCheck(policy, criterion);
  const variables = Object.entries(policy.checks?.[criterion]?.env ?? {}).map(
    ([name, value]) => `${name}=${value.includes("$") ? doubleQuoted(value) : shellWord(value)}`,
  );
  const steps = [
    folder && `cd ${shellWord(folder)}`,
    variables.length > 0 && `export ${variables.join(" ")}`,
    check,
  ];
  return steps.filter(Boolean).join(" && ");
}

/** Only `$NAME` and `${NAME}` keep their meaning. */
function doubleQuoted(value: string): string {
  return `"${value.replace(/\$\$|["`\\]|\$(?![A-Za-z_]|\{\w+\})/g, (symbol) => `\\${symbol.charAt(0)}`)}"`;
}
