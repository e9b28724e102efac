import { join } from "node:path";
import { writeAtomic } from "@dwp/io";
import { prettyJson } from "@dwp/wire";
import { patterned } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { parseStored, readIfPresent } from "./stored.ts";

/** Names the plan's store. It travels with the plan's records, so that every clone asks the same one. */
export const STORE_FILE = "lead-store.json";

export interface Binding {
  /** `file`, `herdr`, or the URL of an etcd cluster or an addon's store. */
  readonly store: string;
  /** In a store with a URL, what the plan's keys begin with. */
  readonly prefix?: string;
  /** The etcd cluster's id: other addresses may lead to it, but no other cluster may answer for it. */
  readonly cluster?: string;
}

export function readBinding(planDir: string): Binding | undefined {
  const path = join(planDir, STORE_FILE);
  const text = readIfPresent(path);
  if (text === undefined) return undefined;
  const schema = z.object({
    schema: z.literal("dwp/lead-store/v1"),
    store: patterned(/^(file$|herdr$|[a-z][a-z0-9-]*:\/\/)/, "file, herdr or a store's URL"),
    prefix: z.optional(z.string()),
    cluster: z.optional(z.string()),
  });
  const { store, prefix, cluster } = parseStored(schema, text, path);
  return { store, prefix, cluster };
}

export function writeBinding(planDir: string, binding: Binding): void {
  writeAtomic(join(planDir, STORE_FILE), prettyJson({ schema: "dwp/lead-store/v1", ...binding }));
}

export const isRemote = (store: string): boolean => store !== "file" && store !== "herdr";

/** The key of the addon that serves this URL. Nothing for dwp's own stores. */
export function addonOf(store: string): string | undefined {
  return /^(?!etcds?:)([a-z][a-z0-9-]*):\/\//.exec(store)?.[1];
}
