import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { type Api, type Call, DIALECTS, type Quota, type Usage } from "./model-dialects.ts";

/** One answer of the model. `write` and `run` become the calling CLI's own tools; `call` names any tool. */
export type Turn = (
  | { text: string }
  | { write: string; content: string }
  | { run: string }
  | { call: Call }
  | { status: number; body?: object }
  /** `drop` cuts the connection, and `silence` never answers. */
  | { fault: "drop" | "silence" }
) & { quota?: Quota; usage?: Usage; headers?: Record<string, string> };

export interface ModelRequest {
  api: Api;
  /** The request's JSON as it came: the prompt, hook output and tool results are all in it. */
  body: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** How many tool results this conversation holds, so that one script can serve many agents at once. */
  step: number;
}

/** A list is played in order and its last turn repeats, since CLIs retry an error. */
export type Script = Turn[] | ((request: ModelRequest) => Turn | Promise<Turn>);

/** What each turn costs unless it says otherwise. `input` leaves out the cached tokens. */
const TURN_USAGE: Usage = { input: 100, cached: 40, output: 10 };

const ROUTES: [RegExp, Api][] = [
  [/\/messages(\?|$)/, "anthropic"],
  [/\/responses$/, "openai"],
  [/:streamGenerateContent/, "gemini"],
];
const TOOL_RESULT = /"type":"(tool_result|function_call_output)"|"functionResponse":/g;

/** A model on 127.0.0.1 that speaks Anthropic's, OpenAI's and Gemini's APIs. It stops when the test ends. */
export async function modelServer(script: Script) {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const body = await readText(incoming).catch(() => "{}");
    const api = ROUTES.find(([pattern]) => pattern.test(incoming.url ?? ""))?.[1];
    if (!api) return response.writeHead(404).end();
    const request = { api, body, tools: toolsOf(body), step: body.match(TOOL_RESULT)?.length ?? 0 };
    // A request with no tools is the CLI's own business, such as a title for the session.
    if (request.tools.length === 0) return answer(response, request, { text: "Untitled" }, "aside");
    const count = requests.push(request);
    const turn = Array.isArray(script) ? script[Math.min(count, script.length) - 1] : await script(request);
    answer(response, request, turn as Turn, `reply${count}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

export type ModelServer = Awaited<ReturnType<typeof modelServer>>;

function answer(response: ServerResponse, request: ModelRequest, turn: Turn, id: string) {
  const dialect = DIALECTS[request.api];
  if ("fault" in turn) return turn.fault === "drop" && response.destroy();
  const headers = { ...(turn.quota && dialect.quota(turn.quota)), ...turn.headers };
  if ("status" in turn) {
    response.writeHead(turn.status, { "content-type": "application/json", ...headers });
    return response.end(JSON.stringify(turn.body ?? dialect.error(turn.status, turn.quota?.resetsAt)));
  }
  const content = "text" in turn ? { text: turn.text } : { call: callOf(turn, request) };
  response.writeHead(200, { "content-type": "text/event-stream", ...headers });
  for (const event of dialect.events({ id, usage: turn.usage ?? TURN_USAGE, ...content })) {
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  }
  return response.end();
}

function callOf(
  turn: Exclude<Turn, { text: string } | { status: number } | { fault: string }>,
  { api, tools }: ModelRequest,
) {
  if ("write" in turn) return DIALECTS[api].write(turn.write, turn.content, tools);
  return "run" in turn ? DIALECTS[api].run(turn.run, tools) : turn.call;
}

function toolsOf(body: string): string[] {
  type Tool = { name?: string; type?: string; functionDeclarations?: Tool[] };
  const { tools = [] }: { tools?: Tool[] } = JSON.parse(body);
  return tools
    .flatMap((tool) => tool.functionDeclarations ?? tool)
    .map((tool) => tool.name ?? tool.type ?? "");
}
