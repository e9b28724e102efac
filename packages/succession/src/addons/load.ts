import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readConfig } from "@dwp/config";
import { redactSecrets } from "@dwp/io";
import { printable, Refusal } from "@dwp/wire";
import { storeUnreachable } from "../rules/refusals.ts";
import { importModule } from "./import-module.ts";
import type { AddonStore, LeadStore } from "./interface.ts";

const STORE_FILE = "store.js";
const INTERFACE = 1;
const CALL_SECONDS = 5;

/** Every write of a plan asks its store, so a process connects once. */
const opened = new Map<string, LeadStore>();

/** The store of the addon whose key is the URL's scheme. Each failure, and each slow call, is a refusal. */
export async function openAddonStore(url: string, env: NodeJS.ProcessEnv): Promise<LeadStore> {
  const folder = folderFor(url);
  const store = opened.get(url) ?? (await guarded(url, env, () => load(folder, url, env)));
  opened.set(url, store);
  return {
    get: (key) => guarded(url, env, () => store.get(key)),
    list: (prefix) => guarded(url, env, async () => [...(await store.list(prefix))]),
    swap: (...change) => guarded(url, env, () => store.swap(...change)),
  };
}

/** A repository can name a store, in the plan's records, so only the person's own file counts here. */
function folderFor(url: string): string {
  if (url.includes("@"))
    throw badUrl(
      "A store URL may not hold a user or password, since the plan remembers it.",
      "Give them to its addon in environment variables.",
    );
  const [key = ""] = url.split("://");
  const addon = readConfig().installed?.[key];
  if (addon?.enabled) return addon.folder;
  throw badUrl(
    `${JSON.stringify(url)} is not a store: it needs the addon ${key}, which is not ${addon ? "enabled" : "installed"}.`,
    addon
      ? `dwp config enable ${key}`
      : "Use file, herdr or etcd://host:port; or add the addon: dwp config install DIR",
  );
}

async function load(folder: string, url: string, env: NodeJS.ProcessEnv): Promise<LeadStore> {
  const loaded = await importModule(pathToFileURL(join(folder, STORE_FILE)).href);
  const addon = loaded.default as Partial<AddonStore> | undefined;
  if (typeof addon?.open !== "function")
    throw new Error(`the default export of ${STORE_FILE} has no open function`);
  if (addon.interface !== INTERFACE)
    throw new Error(`${STORE_FILE} is of interface ${addon.interface}, not ${INTERFACE}`);
  return addon.open(url, env);
}

async function guarded<T>(url: string, env: NodeJS.ProcessEnv, call: () => Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, CALL_SECONDS * 1000, `it gave no answer in ${CALL_SECONDS} s`);
  });
  try {
    return await Promise.race([call(), late]);
  } catch (error) {
    const cause = printable(redactSecrets(error instanceof Error ? error.message : String(error), env));
    throw storeUnreachable(url, cause, "See to the store or its addon, then run the command again.");
  } finally {
    clearTimeout(timer);
  }
}

function badUrl(message: string, next: string): Refusal {
  return new Refusal({ kind: "usage", code: "invalid_store", message, next });
}
