import { mkdirSync } from "node:fs";
import { writeAtomic } from "@dwp/io";
import { type ProcessResult, runProcess, type Sandbox } from "@dwp/io/process";
import type { Account } from "../account/account.ts";
import type { Dialogue } from "../acp/dialogue.ts";
import { agentCliOf } from "../agent-clis/index.ts";
import type { LaunchRequest } from "../descriptor/launch.ts";
import { tailOf } from "../descriptor/lenient.ts";
import { invocation, needsOf } from "./invocation.ts";
import { eachLine } from "./lines.ts";
import type { AgentRunOptions } from "./options.ts";
import type { OutputReader } from "./output.ts";

export interface Exit extends ProcessResult {
  /** The end of it. */
  readonly stderr: string;
}

const KEPT_STDERR = 4096;

/** Runs the agent's process to its end, and gives the reader all that it prints. */
export async function runAgentProcess(
  account: Account,
  options: AgentRunOptions,
  request: LaunchRequest,
  reader: OutputReader,
): Promise<Exit> {
  const { cwd, timeoutSeconds, signal, diesWithUs, onSpawn, onOutput } = options;
  const { chatter } = agentCliOf(account.kind).output;
  const { argv, env, files = {}, input } = invocation(account, request);
  for (const [path, content] of Object.entries(files)) writeAtomic(path, content);
  const dialogue = await dialogueFor(account, request, reader);
  const log = eachLine((line) => chatter?.test(line) || onOutput?.(Buffer.from(`${line}\n`), "stdout"));
  const decoder = new TextDecoder();
  let stderr = "";
  const ended = await runProcess({
    ...{ command: argv, cwd, env, timeoutSeconds, signal, diesWithUs, onSpawn },
    input: dialogue?.input ?? input,
    sandbox: sandboxOf(account, options),
    onStdout(chunk) {
      if (chatter) log.push(chunk);
      else onOutput?.(chunk, "stdout");
      dialogue?.hear(chunk);
      const progress = reader.push(chunk);
      options.onProgress?.(progress);
    },
    onStderr(chunk) {
      onOutput?.(chunk, "stderr");
      reader.pushStderr(chunk);
      stderr = tailOf(stderr + decoder.decode(chunk, { stream: true }), KEPT_STDERR);
    },
  }).finally(() => dialogue?.close());
  log.end();
  return { ...ended, stderr };
}

async function dialogueFor(
  { kind }: Account,
  request: LaunchRequest,
  reader: OutputReader,
): Promise<Dialogue | undefined> {
  if (agentCliOf(kind).launch.protocol !== "acp") return undefined;
  const { Dialogue } = await import("../acp/dialogue.ts");
  // A vendor's preset has taken the model as a flag.
  return new Dialogue({ ...request, model: kind === "acp" ? request.model : undefined }, reader.report);
}

function sandboxOf(account: Account, { sandbox, env }: AgentRunOptions): Sandbox | undefined {
  if (!sandbox) return undefined;
  const { writable, hosts } = needsOf(account, env);
  // Only what exists can be made writable.
  for (const dir of writable) mkdirSync(dir, { recursive: true });
  return { ...sandbox, writable: [...sandbox.writable, ...writable], hosts: [...sandbox.hosts, ...hosts] };
}
