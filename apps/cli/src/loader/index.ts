/* `dist/dwp.cjs`. It runs a program that lies beside it, with V8's compiled code from an earlier call if there is any. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { splitCommand } from "@dwp/wire/internal";
import { codeCacheFor } from "./code-cache.ts";

/** These verbs of `ledger` need much that the others do not, so its own program lacks them. */
const SELDOM = /^ledger (complete|export|prove|repair)$/;

const { name = "", rest } = splitCommand(process.argv.slice(2));
const words = [name, splitCommand(rest).name ?? ""];
const filename = programFor(rest.some((word) => SELDOM.test(`${name} ${word}`)) ? "" : name);
const source = readFileSync(filename);
const cache = codeCacheFor(source, words, process.env);
const script = new Script(source.toString(), { filename, cachedData: cache?.code });

if (cache && (cache.isDue || script.cachedDataRejected)) {
  // V8 compiles a function at its first call, so only at the end does the script hold what a command needs.
  process.on("exit", (exitCode) => exitCode === 0 && cache.save(script.createCachedData()));
}
script.runInThisContext()(require, (url: string) => import(url));

/** The most frequent commands have a smaller program of their own. */
function programFor(command: string): string {
  const own = join(__dirname, "commands", `${command}.cjs`);
  return /^[a-z]+$/.test(command) && existsSync(own) ? own : join(__dirname, "program.cjs");
}
