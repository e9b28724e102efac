import { join } from "node:path";
import { effectiveAbilities } from "@dwp/abilities";
import { allEnabledAddons, readConfig } from "@dwp/config";
import { isDirectory } from "@dwp/io";
import { headOf, tryGit } from "@dwp/io/git";
import { whyUnavailable } from "@dwp/pool";
import { isRefusal, someOf } from "@dwp/wire";
import { piecesOfAgent } from "../setup/agent-files.ts";
import { addition, alters, isPresent } from "../setup/changes.ts";
import { commandLine, dwpOnPath, type Installation, type Launcher } from "../setup/launcher.ts";
import { type Diagnosis, ok, problem, warning } from "./diagnosis.ts";

export function programDiagnoses(
  launcher: Launcher,
  { version, env }: Installation,
  needed: string,
): Diagnosis[] {
  const isRecent = process.versions.node.localeCompare(needed, "en", { numeric: true }) >= 0;
  const other = dwpOnPath(env);
  return [
    isRecent
      ? ok("node", process.versions.node)
      : problem("node", `${process.versions.node} is too old`, `Install Node ${needed} or later.`),
    launcher[0] === "dwp"
      ? ok("dwp", `${version}, on PATH`)
      : warning(
          "dwp",
          `${version}, not on PATH${other ? `: there, dwp is ${other}, another program or version` : ""}`,
          `Install it ${other ? "earlier " : ""}on PATH, or type ${commandLine(launcher)} for dwp.`,
        ),
  ];
}

export async function gitDiagnoses(root: string): Promise<Diagnosis[]> {
  const version = (await tryGit(root, ["--version"]))?.replace("git version ", "");
  if (version === undefined) return [problem("git", "not installed", "Install git.")];
  const needs = "controls, handoffs and lanes need one";
  const gitDir = await tryGit(root, ["rev-parse", "--git-dir"]).catch((error) => {
    if (isRefusal(error, "unsafe_repository")) return error;
    throw error;
  });
  if (typeof gitDir === "object") return [problem("git", gitDir.message, gitDir.next)];
  if (gitDir === undefined)
    return [warning("git", `${version}, but this is no repository; ${needs}`, "git init")];
  // The first draft makes the folder, which then ignores itself.
  const isIgnored =
    !isDirectory(join(root, ".dwp/plans")) ||
    (await tryGit(root, ["check-ignore", "--quiet", "--no-index", ".dwp/plans/any"])) !== undefined;
  return [
    (await headOf(root))
      ? ok("git", version)
      : warning("git", `${version}, but there is no commit; ${needs}`, "git commit"),
    isIgnored
      ? ok(".gitignore", "plans stay out of git")
      : warning(".gitignore", "plans would be committed", "dwp init"),
  ];
}

export async function configDiagnoses(repository: string, { env }: Installation): Promise<Diagnosis[]> {
  const { warnings } = await effectiveAbilities({ repository, env });
  if (warnings.length > 0) return warnings.map((text) => warning("config", text, "dwp config show"));
  return [
    ok("config", `addons enabled: ${allEnabledAddons(readConfig({ repository })).join(", ") || "none"}`),
  ];
}

export function agentDiagnoses(
  root: string,
  agent: string,
  launcher: Launcher,
  { env }: Installation,
): Diagnosis[] {
  const pieces = piecesOfAgent(agent, launcher);
  const missing = whyUnavailable({ name: agent, kind: agent }, env, root);
  const init = `dwp init --agent ${agent}`;
  if (!isPresent(root, pieces[0])) return missing ? [] : [ok(agent, `installed; ${init} sets it up here`)];
  const stale = pieces.filter((piece) => alters(addition(root, piece))).map(({ path }) => path);
  if (stale.length > 0)
    return [warning(agent, `incomplete, or written for another installation of dwp: ${someOf(stale)}`, init)];
  return [
    missing
      ? warning(agent, `set up, but ${missing}`, `Install it, or: ${init} --remove`)
      : ok(agent, "set up"),
  ];
}
