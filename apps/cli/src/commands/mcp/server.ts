import { once } from "node:events";
import { WORKING_RULES } from "@dwp/agents";
import { printable } from "@dwp/wire";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { CallToolResult, ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import manifest from "../../../package.json" with { type: "json" };
import type { Session } from "../../shell/command.ts";
import { failureText } from "../../shell/output.ts";
import type { Defaults, Tool } from "./tool.ts";
import { TOOLS } from "./tools.ts";

type Request = RequestHandlerExtra<ServerRequest, ServerNotification>;

const HEARTBEAT_MS = 10_000;

/** Serves until the client leaves or a signal comes. Closing aborts each call, which ends its running check. */
export async function serve(defaults: Defaults, session: Session): Promise<void> {
  const server = new McpServer({ name: "dwp", version: manifest.version }, { instructions: WORKING_RULES });
  for (const [name, tool] of Object.entries(TOOLS)) {
    const annotations = {
      readOnlyHint: tool.isReadOnly === true,
      destructiveHint: tool.runsChecks === true,
      openWorldHint: tool.runsChecks === true,
    };
    server.registerTool(
      name,
      { description: tool.description, inputSchema: tool.input, annotations },
      (input: unknown, request: Request) =>
        withHeartbeat(request, () =>
          answer(tool, { ...defaults, ...(input as object) }, session, request.signal),
        ),
    );
  }
  await server.connect(new StdioServerTransport());
  await Promise.race([once(process.stdin, "end"), once(session.interruption(), "abort")]);
  await server.close();
}

/** The model gets what a person would see on both streams, such as a failing check's last lines. */
async function answer(
  tool: Tool,
  input: Defaults,
  outer: Session,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const lines: string[] = [];
  const session: Session = {
    ...outer,
    format: "text",
    progress: (line) => lines.push(line),
    warn: (message) => lines.push(`WARNING: ${message}`),
    interruption: () => signal,
  };
  const { text = "", exitCode = 0 } = await tool
    .call(input, session)
    .catch((error) => ({ text: failureText(error), exitCode: 1 }));
  return {
    content: [{ type: "text", text: printable([...lines, text].join("\n")) }],
    isError: exitCode !== 0,
  };
}

/** A client that asked for progress hears that a long check is still running. */
async function withHeartbeat<T>({ _meta, sendNotification }: Request, work: () => Promise<T>): Promise<T> {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return work();
  let progress = 0;
  const timer = setInterval(() => {
    progress += 1;
    sendNotification({ method: "notifications/progress", params: { progressToken, progress } }).catch(
      () => undefined,
    );
  }, HEARTBEAT_MS);
  return work().finally(() => clearInterval(timer));
}
