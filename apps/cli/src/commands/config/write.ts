import {
  type AddonEntry,
  isAbility,
  readConfig,
  setBenchmark,
  setDebate,
  setHostAbility,
  warningsAbout,
} from "@dwp/config";
import { inlineJson } from "@dwp/wire";
import { defineCommand, type Outcome, type Session } from "../../shell/command.ts";
import { usageError } from "../../shell/usage.ts";
import { switchAddon } from "../shared/addons.ts";
import { existingRepository, REPO, WRITER_EXIT_CODES } from "./repository.ts";

const KEY = { "<key>": "an addon; see dwp config keys" };

export const enable = defineCommand({
  summary: "Enable an addon in the repository; an installed one, for you",
  args: KEY,
  options: {
    version: { value: "TAG", help: "the installed version, such as v1.2.3" },
    note: { value: "TEXT", help: "one line; with it, the addon's absence is deferred and not a warning" },
    repo: REPO,
  },
  exitCodes: WRITER_EXIT_CODES,
  async run({ version, note, repo }, session, [key = ""]) {
    const outcome = await recordAddon(
      existingRepository(repo, session),
      key,
      { enabled: true, version, note },
      session,
    );
    return { ...outcome, next: "dwp resources abilities" };
  },
});

export const disable = defineCommand({
  summary: "Disable an addon in the repository; an installed one, for you",
  args: KEY,
  options: { repo: REPO },
  exitCodes: WRITER_EXIT_CODES,
  run: async ({ repo }, session, [key = ""]) =>
    recordAddon(existingRepository(repo, session), key, { enabled: false }, session),
});

export const host = defineCommand({
  summary: "Record whether the host has an ability",
  args: { "<ability>": "one of the eight abilities", "<value>": "true or false" },
  options: { repo: REPO },
  exitCodes: WRITER_EXIT_CODES,
  async run({ repo }, session, [ability = "", typed]) {
    const repository = existingRepository(repo, session);
    const value = choice(typed, ["true", "false"]) === "true";
    const record = await setHostAbility(repository, ability, value);
    const winner = isAbility(ability) ? readConfig({ repository }).host[ability] : undefined;
    if (winner && winner.value !== value) {
      session.warn(`host: ${winner.source} says ${ability} is ${winner.value}, and wins on this machine`);
    }
    return { json: { host: record }, text: `OK: host = ${inlineJson(record)}` };
  },
});

export const benchmark = defineCommand({
  summary: "Set a benchmark flag",
  args: { "<flag>": "enabled or learnings", "<value>": "true or false" },
  options: { repo: REPO },
  exitCodes: WRITER_EXIT_CODES,
  async run({ repo }, session, [typedFlag, typed]) {
    const repository = existingRepository(repo, session);
    const flag = choice(typedFlag, ["enabled", "learnings"]);
    const record = await setBenchmark(repository, flag, choice(typed, ["true", "false"]) === "true");
    for (const warning of warningsAbout(readConfig({ repository }), "benchmark")) session.warn(warning);
    return { json: { benchmark: record }, text: `OK: benchmark = ${inlineJson(record)}` };
  },
});

export const decisions = defineCommand({
  summary: "Say whether the standard's skill has agents debate a hard decision",
  args: { "<setting>": "debate", "<value>": "auto or off" },
  options: { repo: REPO },
  exitCodes: WRITER_EXIT_CODES,
  async run({ repo }, session, [setting, typed]) {
    const repository = existingRepository(repo, session);
    choice(setting, ["debate"]);
    const record = await setDebate(repository, choice(typed, ["auto", "off"]));
    return { json: { decisions: record }, text: `OK: decisions = ${inlineJson(record)}` };
  },
});

async function recordAddon(
  repository: string,
  key: string,
  wanted: AddonEntry,
  session: Session,
): Promise<Outcome> {
  const entry = await switchAddon(repository, key, wanted, session);
  return { json: { addons: { [key]: entry } }, text: `OK: addons.${key} = ${inlineJson(entry)}` };
}

function choice<const T extends string>(typed: string | undefined, allowed: readonly T[]): T {
  const chosen = allowed.find((word) => word === typed);
  if (chosen) return chosen;
  const message = `Expected ${allowed.join(" or ")}, not '${typed}'.`;
  throw usageError(message, "dwp config --help");
}
