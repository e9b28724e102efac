/* What the person is told when a task wants a path that it may not change. */
import type { Escalation, Plan } from "@dwp/ledger";
import { scopeOf } from "@dwp/ledger/internal";
import { attemptOf } from "@dwp/ledger/queries";
import { AMEND_HINT } from "@dwp/ledger/rules";
import { someOf } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";

/** The lead's questions that one more path may settle. */
export const SCOPE_TOPIC = "scope";
export const RETRIES_TOPIC = "retries";

/** The step that lets a task keep its changes to these files. */
export function howToAllow(plan: Plan, task: string, paths: readonly string[]): string {
  const guarded = paths.filter(scopeOf(plan).isProtected);
  return guarded.length > 0
    ? `The plan protects ${someOf(guarded)}. To allow that, ${AMEND_HINT} to change its \`protect\`.`
    : `To let it keep what is outside its scope, and have the same work judged again: ${allowCommand(task, paths)}`;
}

export function allowCommand(task: string, paths: readonly string[]): string {
  const flags = paths.map((path) => `--allow ${shellWord(literally(path))}`);
  return `dwp answer ${task} ${flags.join(" ") || "--allow PATH"}`;
}

/** The task's changes that its work lacks for being outside its scope. */
export function leftOutOf(plan: Plan, task: string): string[] {
  const { strays = [], setAside = [] } = attemptOf(plan, task) ?? {};
  return [...strays, ...setAside];
}

/** An agent's own request for authority has no topic. */
export function mayBeAboutScope({ task, topic, class: name }: Escalation): boolean {
  return task !== undefined && (topic ? [SCOPE_TOPIC, RETRIES_TOPIC].includes(topic) : name === "C1");
}

/** For a person who has answered in words what may have been a request for a path. */
export function scopeReminder(plan: Plan, asked: Escalation): string[] {
  const { task = "", topic } = asked;
  const paths = leftOutOf(plan, task).filter((path) => !scopeOf(plan).isProtected(path));
  if (!mayBeAboutScope(asked) || (topic !== undefined && paths.length === 0)) return [];
  return [
    `An answer widens nothing. If ${task} needs a path outside its scope: ${allowCommand(task, paths)}`,
  ];
}

/** An agent chose the name. Pasted into a command, `*` must allow that file alone, and `-x` must be no flag. */
export function literally(path: string): string {
  const isPattern = /[*?{|]|[!+@]\(|\[[!^]/.test(path);
  return (isPattern ? path.replace(/[*?{}|!+@()[\]\\]/g, "\\$&") : path).replace(/^-/, "./-");
}
