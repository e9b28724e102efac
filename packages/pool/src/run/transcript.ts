import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { unlessRefused } from "@dwp/wire";
import type { Account } from "../account/account.ts";
import { agentCliOf } from "../agent-clis/index.ts";
import type { LaunchRequest } from "../descriptor/launch.ts";
import { loginFolderOf } from "../machine/identity.ts";
import { eachLine } from "./lines.ts";
import type { OutputReader } from "./output.ts";

/** Each call of the result passes the transcript's new lines to the reader. Those from before a resume are skipped. */
export function followTranscript(account: Account, request: LaunchRequest, reader: OutputReader): () => void {
  const { transcript } = agentCliOf(account.kind);
  const folder = loginFolderOf(account, request.env);
  if (!transcript || !folder) return () => {};
  const lines = eachLine((line) => reader.report((state) => transcript.read(line, state)));
  const find = (id: string | undefined): string | undefined =>
    id && unlessRefused(() => transcript.find(folder, id));
  let { conversation } = request;
  let path = find(conversation);
  let offset = (path && statSync(path, { throwIfNoEntry: false })?.size) || 0;
  return () => {
    const { conversation: current = conversation } = reader.state();
    if (current !== conversation) [conversation, path, offset] = [current, undefined, 0];
    path ??= find(conversation);
    const added = path ? bytesFrom(path, offset) : Buffer.alloc(0);
    offset += added.length;
    lines.push(added);
  };
}

/** The file is the CLI's, which may move it away at any moment. It then says nothing. */
function bytesFrom(path: string, offset: number): Buffer {
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    const buffer = Buffer.alloc(Math.max(0, fstatSync(fd).size - offset));
    return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, offset));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
