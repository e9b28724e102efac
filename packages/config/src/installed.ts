/* Third parties' addons. They lie in the person's home, where no repository can put one. */
import { lstatSync, mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { explained, isDirectory, listDir } from "@dwp/io";
import { Refusal, unlessRefused } from "@dwp/wire";
import { ADDON_KEY, isAddonKey } from "./names.ts";

const addonsDir = (home: string): string => join(resolve(home), ".dwp", "addons");

/** The folder of each, by key. None can take the place of an addon that dwp ships. */
export function installedAddons(home: string = homedir()): Map<string, string> {
  const names = unlessRefused(() => listDir(addonsDir(home))) ?? [];
  const keys = names.filter((name) => ADDON_KEY.test(name) && !isAddonKey(name));
  return new Map(keys.map((key) => [key, join(addonsDir(home), key)]));
}

/** Links `folder` in as the addon `key`, in place of an earlier link. It enables nothing. Gives the link. */
export function installAddon(key: string, folder: string, home: string = homedir()): string {
  if (!ADDON_KEY.test(key) || isAddonKey(key))
    throw notInstalled(`'${key}' cannot be the key of an installed addon`, "Give it a key of its own.");
  const link = join(addonsDir(home), key);
  return explained("write", link, () => {
    const target = realpathSync(folder);
    if (isDirectory(link) && realpathSync(link) === target) return link;
    if (lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() === false)
      throw notInstalled(`${link} holds another copy`, "Move it away, then run the command again.");
    mkdirSync(addonsDir(home), { recursive: true });
    rmSync(link, { force: true });
    symlinkSync(target, link);
    return link;
  });
}

function notInstalled(cause: string, next: string): Refusal {
  return new Refusal({ code: "invalid_addon", message: `${cause}, so nothing was installed.`, next });
}
