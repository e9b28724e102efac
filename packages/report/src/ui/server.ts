import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { errorCode } from "@dwp/io";
import type { PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import type { Speaker } from "@dwp/mail";
import { asRefusal, Refusal } from "@dwp/wire";
import { ICON, LIVE_STYLE } from "../html/live-style.ts";
import { liveHtml, type Regions, regionsOf } from "../html/page.ts";
import { STYLE } from "../html/style.ts";
import { taskBody } from "../html/tasks.ts";
import { storiesOf } from "../model/story.ts";
import { withDiffs } from "../records/diffs.ts";
import { screened } from "../records/screen.ts";
import { watcherOf } from "../watch/watcher.ts";
import { perform } from "./acts.ts";
import { admittedPath, HEADERS } from "./admission.ts";
import { Feed } from "./feed.ts";

export interface UiOptions {
  /** Whose word the page's acts are. */
  readonly speaker: Speaker;
  /** `browser/page.ts`, bundled. */
  readonly script: string;
  /** Default: any free one. */
  readonly port?: number | undefined;
}

export interface Ui {
  /** It holds the token, so whoever has it can act as the person. */
  readonly url: string;
  close(): Promise<void>;
}

type Reply = readonly [status: number, type: string, body: string];

const MAX_ACT_BYTES = 1024 * 1024;
const FORBIDDEN: Reply = [
  403,
  "text/plain",
  "Open the address that dwp ui printed. It is another each time.",
];
const NOT_FOUND: Reply = [404, "text/plain", "There is no such page."];

/** Serves a plan's report on 127.0.0.1, live, with forms to steer it. */
export async function serveUi(
  ref: PlanRef & { root: string },
  { speaker, script, port = 0 }: UiOptions,
): Promise<Ui> {
  const token = randomBytes(24).toString("base64url");
  const look = watcherOf(ref);
  const read = async (): Promise<Regions> => {
    const { report, run } = await look();
    return regionsOf(report, { run, now: Date.now() });
  };
  // A plan that cannot be read is refused at the terminal, not in the browser.
  await look();
  const feed = new Feed(read);

  async function bodyOf(id: string): Promise<Reply> {
    const { report } = await look();
    const task = report.tasks.find((one) => one.id === id);
    if (!task) return NOT_FOUND;
    const changes = (await withDiffs(ref.root, new Map([[id, task.changes]]))).get(id) ?? [];
    const whole = { ...task, changes: screened(changes, envOf(ref)) };
    return [200, "text/html", taskBody(whole, storiesOf(report)(id), true).source];
  }

  async function act(request: IncomingMessage): Promise<Reply> {
    if (!(Number(request.headers["content-length"]) <= MAX_ACT_BYTES))
      return [413, "text/plain", "That is too long."];
    const said = await perform(ref, speaker, await text(request));
    feed.refresh();
    return [200, "text/plain", said];
  }

  async function replyTo(request: IncomingMessage, path: string): Promise<Reply> {
    if (request.method !== "GET")
      return request.method === "POST" && path === "/act" ? act(request) : NOT_FOUND;
    if (path === "/") return [200, "text/html", liveHtml(await read())];
    if (path === "/style.css") return [200, "text/css", STYLE + LIVE_STYLE];
    if (path === "/script.js") return [200, "text/javascript", script];
    if (path === "/icon.svg") return [200, "image/svg+xml", ICON];
    return path.startsWith("/tasks/") ? bodyOf(path.slice("/tasks/".length)) : NOT_FOUND;
  }

  const server = createServer(async (request, response) => {
    const path = admittedPath(request, token);
    if (path === undefined) send(response, FORBIDDEN);
    else if (path === "") response.writeHead(308, { ...HEADERS, location: `/${token}/` }).end();
    else if (path === "/events")
      feed.join(response.writeHead(200, { ...HEADERS, "content-type": "text/event-stream" }));
    else send(response, await replyTo(request, path).catch(failure));
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    throw cannotListen(port, error);
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function send(response: ServerResponse, [status, type, body]: Reply): void {
  response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body);
}

function failure(error: unknown): Reply {
  const refusal = asRefusal(error);
  return refusal
    ? [409, "text/plain", `${refusal.message}\nNext: ${refusal.next}`]
    : [500, "text/plain", `This is a bug in dwp: ${error}`];
}

function cannotListen(port: number, cause: unknown): Refusal {
  return new Refusal({
    code: "cannot_listen",
    message: `Cannot listen on 127.0.0.1:${port} (${errorCode(cause)}).`,
    next: "Name another port with --port, or leave that out for any free one.",
    cause,
  });
}
