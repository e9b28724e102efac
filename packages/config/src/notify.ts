import { homedir } from "node:os";
import { isBlank } from "@dwp/wire";
import { configPath, readConfigFile } from "./read.ts";
import { USER_FILE } from "./resolve.ts";

/** A shell command, the desktop's notifier, or nothing. */
export type NotifySetting = { readonly command: string } | "desktop" | "off";

/** `"notify"` in the user's file. A repository's is never read, since a clone must not be able to run a program. */
export function notifySetting(warn: (problem: string) => void, home = homedir()): NotifySetting {
  const { notify = true } = readConfigFile(home, USER_FILE).content;
  if (typeof notify === "string") return isBlank(notify) ? "off" : { command: notify };
  if (typeof notify !== "boolean")
    warn(`"notify" in ${configPath(home)} is ignored: it must be a shell command in one string, or false.`);
  return notify === false ? "off" : "desktop";
}
