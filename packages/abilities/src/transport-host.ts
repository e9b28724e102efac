/* A third party's transport runs in a process of its own, so that it can neither hang nor end dwp. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { captureProcess, type ProcessOptions, type ProcessResult } from "@dwp/io/process";
import { isJsonObject, type Json, parseDocument, Refusal } from "@dwp/wire";
import { readAddonFile } from "./detect.ts";

const TRANSPORT_FILE = "transport.js";
const INTERFACE = 1;

/** The answer goes to a file, since both streams are the transport's. With no job it only loads the module. */
const HOST = `
const { readFileSync, writeFileSync } = require("node:fs");
const { url, version, job, answerFile } = JSON.parse(readFileSync(0, "utf8"));
const stop = new AbortController();
if (job) process.once("SIGTERM", () => stop.abort());

async function call() {
  const { default: transport } = await import(url);
  if (typeof transport?.run !== "function") throw "its default export has no run function";
  if (transport.interface !== version) throw "it is of interface " + transport.interface + ", not " + version;
  return job && transport.run({ ...job, env: process.env, signal: stop.signal });
}

call()
  .then((value) => JSON.stringify({ value }))
  .catch((error) => JSON.stringify({ error: String(error?.message ?? error) }))
  .then((answer) => {
    writeFileSync(answerFile, answer);
    process.stdout.write("", () => process.stderr.write("", () => process.exit()));
  });
`;

export interface TransportAnswer extends ProcessResult {
  readonly value?: Json | undefined;
  /** Why there is no value. It may quote the addon. */
  readonly problem?: string | undefined;
}

export async function callTransport(
  folder: string,
  job: object | undefined,
  options: Omit<ProcessOptions, "command" | "input">,
): Promise<TransportAnswer> {
  const scratch = mkdtempSync(join(tmpdir(), "dwp-addon-"));
  const answerFile = join(scratch, "answer.json");
  const url = pathToFileURL(join(folder, TRANSPORT_FILE)).href;
  try {
    const input = JSON.stringify({ url, version: INTERFACE, job, answerFile });
    const ended = await captureProcess({ ...options, command: [process.execPath, "-e", HOST], input });
    const failed = (what: string): TransportAnswer => ({ ...ended, problem: `${TRANSPORT_FILE} ${what}` });
    if (ended.timedOut) return failed(`timed out after ${options.timeoutSeconds}s`);
    const answer = parseDocument(readAddonFile(answerFile), answerFile);
    if (answer instanceof Refusal || !isJsonObject(answer.value))
      return failed(`exited ${ended.exitCode} without an answer`);
    const { value, error } = answer.value;
    return error === undefined ? { ...ended, value } : failed(`failed: ${String(error).split("\n")[0]}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
