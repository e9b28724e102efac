import { Refusal } from "@dwp/wire";
import { type Account, profileOf } from "../account/account.ts";
import type { Env } from "../account/environment.ts";

export interface Thresholds {
  readonly low: number;
  readonly critical: number;
}

export interface CapacitySettings {
  readonly thresholds: Thresholds;
  /** A ceiling on the account's headroom, for drills and for keeping some quota back. */
  readonly cap?: number | undefined;
}

/** What `AGENTKIT_CAPACITY_LOW`, `_CRITICAL` and `_CAP` say about one account. */
export function capacitySettings(account: Account, env: Env): CapacitySettings | Refusal {
  const low = percentOf(env.AGENTKIT_CAPACITY_LOW?.trim() || "25");
  const critical = percentOf(env.AGENTKIT_CAPACITY_CRITICAL?.trim() || "10");
  if (low === undefined) return badSetting("AGENTKIT_CAPACITY_LOW", "a percentage from 0 to 100", env);
  if (critical === undefined || critical > low)
    return badSetting("AGENTKIT_CAPACITY_CRITICAL", `a percentage from 0 to the low threshold, ${low}`, env);
  const cap = capOf(account, env);
  return cap instanceof Refusal ? cap : { thresholds: { low, critical }, cap };
}

function capOf(account: Account, env: Env): number | undefined | Refusal {
  const caps: number[] = [];
  for (const entry of (env.AGENTKIT_CAPACITY_CAP ?? "").split(",").filter((part) => part.trim())) {
    const [, kind, name, value = ""] = /^([a-z0-9-]*)@([\w.-]+)=(.*)$/.exec(entry.trim()) ?? [];
    const pct = percentOf(value);
    if (pct === undefined)
      return badSetting("AGENTKIT_CAPACITY_CAP", "a list such as @work1=8,codex@alt=40", env);
    const isNamed = name === account.name || name === profileOf(account);
    if (isNamed && (kind === "" || kind === account.kind)) caps.push(pct);
  }
  return caps.length === 0 ? undefined : Math.min(...caps);
}

function percentOf(text: string): number | undefined {
  const pct = Number(/^(\d+(?:\.\d+)?)%?$/.exec(text)?.[1]);
  return pct <= 100 ? pct : undefined;
}

function badSetting(name: string, expected: string, env: Env): Refusal {
  return new Refusal({
    code: "bad_capacity_setting",
    kind: "usage",
    message: `${name} must be ${expected}, not ${env[name] || "its default"}.`,
    next: `Correct or unset ${name}.`,
  });
}
