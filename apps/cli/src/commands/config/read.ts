import { resolve } from "node:path";
import { descriptorOf, descriptorProblems } from "@dwp/abilities";
import { readDescriptor } from "@dwp/abilities/internal";
import {
  ADDON_KEYS,
  allEnabledAddons,
  type Config,
  installedAddons,
  readConfig,
  repositoryOfPlan,
  warningsAbout,
} from "@dwp/config";
import { orRefusal, Refusal } from "@dwp/wire";
import { defineCommand, type OptionValues, type Session } from "../../shell/command.ts";
import { REPO, repositoryOf } from "./repository.ts";

const LOCATION = {
  repo: REPO,
  plan: { value: "DIR", help: "read the repository that holds this plan; beats --repo" },
} as const;

export const show = defineCommand({
  summary: "Print every setting and the file that decided it",
  options: LOCATION,
  async run(options, session) {
    const { warnings, ...settings } = configAt(options, session);
    for (const { message } of warnings) session.warn(message);
    return { json: settings };
  },
});

export const enabled = defineCommand({
  summary: "List the enabled addons",
  options: LOCATION,
  async run(options, session) {
    const config = configAt(options, session);
    for (const warning of warningsAbout(config, "file", "addons")) session.warn(warning);
    const addons = allEnabledAddons(config);
    return { json: { enabled: addons }, text: addons.join("\n") };
  },
});

export const keys = defineCommand({
  summary: "List every addon",
  async run() {
    const keys = [...ADDON_KEYS, ...installedAddons().keys()].sort();
    return { json: { keys }, text: keys.join("\n") };
  },
});

export const descriptors = defineCommand({
  summary: "Check the descriptor of every addon",
  async run() {
    const described = new Map<string, unknown>(ADDON_KEYS.map((key) => [key, descriptorOf(key)]));
    for (const [key, folder] of installedAddons())
      described.set(
        key,
        orRefusal(() => readDescriptor(folder)),
      );
    const checked = [...described].map(([key, descriptor]) =>
      descriptor instanceof Refusal
        ? { key, descriptor: null, problems: [descriptor.message] }
        : { key, descriptor, problems: descriptorProblems(key, descriptor) },
    );
    const lines = checked.map(({ key, problems }) =>
      problems.length === 0 ? `OK   ${key}` : `FAIL ${key}: ${problems.join("; ")}`,
    );
    const exitCode = checked.some(({ problems }) => problems.length > 0) ? 1 : 0;
    return { json: { descriptors: checked }, text: lines.join("\n"), exitCode };
  },
});

function configAt({ repo, plan }: OptionValues<typeof LOCATION>, session: Session): Config {
  // A bare selector such as `3` names no folder, and means a plan of the repository at hand.
  if (plan?.includes("/")) return readConfig({ repository: repositoryOfPlan(resolve(session.cwd, plan)) });
  return readConfig({ repository: repositoryOf(repo, session) });
}
