import { resolve } from "node:path";
import { descriptorProblems } from "@dwp/abilities";
import { readDescriptor } from "@dwp/abilities/internal";
import { installAddon } from "@dwp/config";
import { depthRefusal, isDelegate } from "@dwp/ledger/rules";
import { isJsonObject, Refusal } from "@dwp/wire";
import { defineCommand } from "../../shell/command.ts";
import { WRITER_EXIT_CODES } from "./repository.ts";

export const install = defineCommand({
  summary: "Link a third party's addon into ~/.dwp/addons, without running or enabling it",
  args: { "<dir>": "the folder that holds its addon.json" },
  exitCodes: WRITER_EXIT_CODES,
  async run(_options, { cwd, env }, [dir = ""]) {
    if (isDelegate(env)) throw depthRefusal("act for a person");
    const folder = resolve(cwd, dir);
    const described = readDescriptor(folder);
    const key = isJsonObject(described) ? String(described.key) : "";
    const problems = descriptorProblems(key, described);
    if (problems.length > 0) {
      throw new Refusal({
        code: "invalid_addon",
        message: `${folder}/addon.json is not valid:${problems.map((line) => `\n  ${line}`).join("")}`,
        next: "dwp schema print addon-descriptor/v1",
      });
    }
    const link = installAddon(key, folder);
    return {
      json: { key, folder, link },
      text: `OK: installed ${key}, as the link ${link}`,
      next: `dwp config enable ${key}`,
    };
  },
});
