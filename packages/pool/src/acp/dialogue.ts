/* One turn with an agent over the Agent Client Protocol. It loads the SDK, so it is itself loaded on demand. */
import { PassThrough, Readable, Writable } from "node:stream";
import {
  type ClientContext,
  client,
  ndJsonStream,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
  type ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import { toolEnd } from "../descriptor/activity.ts";
import type { RunEnd } from "../descriptor/ending.ts";
import type { LaunchRequest } from "../descriptor/launch.ts";
import type { RunState, Update } from "../descriptor/output.ts";
import { addTokens } from "../descriptor/usage.ts";
import { permits } from "../permissions/grant.ts";
import { configure, openSession } from "./session.ts";
import { actionOf, callOf, endOfError, endOfTurn, readUpdate, tokensOfTurn } from "./updates.ts";

type Report = (change: (state: RunState) => Update | undefined) => void;

/** Some agents end their turn at a refusal, as they would for a person who wants a word. */
const GO_ON = "That call is not allowed, and nobody is here to ask. Go on with the task in another way.";
const MOST_NUDGES = 8;

export class Dialogue {
  /** The agent's stdin. It ends with the turn, and an agent then exits. */
  readonly input: PassThrough = new PassThrough();
  readonly #output = new PassThrough().on("error", () => {});
  readonly #request: LaunchRequest;
  readonly #report: Report;
  readonly #calls = new Map<string, ToolCallUpdate>();
  readonly #ended: Promise<void>;
  /** Before the prompt, updates only replay the earlier conversation. */
  #isPrompted = false;
  /** The agent has done nothing since a call was refused. */
  #isAtRefusal = false;

  constructor(request: LaunchRequest, report: Report) {
    this.#request = request;
    this.#report = report;
    this.#ended = this.#converse().finally(() => this.input.end());
  }

  /** Takes the next piece of the agent's stdout. */
  hear(chunk: Buffer): void {
    this.#output.write(chunk);
  }

  /** For when the agent's process has ended. */
  close(): Promise<void> {
    this.#output.end();
    return this.#ended;
  }

  async #converse(): Promise<void> {
    const stream = ndJsonStream(
      Writable.toWeb(this.input),
      Readable.toWeb(this.#output) as ReadableStream<Uint8Array>,
    );
    const end = await client({ name: "dwp" })
      .onRequest("session/request_permission", ({ params }) => this.#answer(params))
      .onNotification("session/update", ({ params }) => this.#note(params.update))
      .connectWith(stream, (agent) => this.#turn(agent))
      // Anything else means that the program has gone, and its exit says why.
      .catch((error) => (error instanceof RequestError ? endOfError(error) : undefined));
    if (end) this.#report((state) => ({ end: state.end ?? end }));
  }

  async #turn(agent: ClientContext): Promise<RunEnd> {
    const session = await openSession(agent, this.#request);
    const { sessionId } = session;
    const isResumed = sessionId === this.#request.conversation;
    this.#report(({ before }) => ({ conversation: sessionId, before: isResumed ? before : undefined }));
    const obstacle = await configure(agent, session, this.#request);
    if (obstacle) return obstacle;
    this.#isPrompted = true;
    for (let nudges = 0; ; nudges += 1) {
      this.#isAtRefusal = false;
      const text = nudges === 0 ? this.#request.brief : GO_ON;
      const response = await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
      const used = tokensOfTurn(response);
      if (used) this.#report(({ turnTokens }) => ({ turnTokens: addTokens(turnTokens, used) }));
      if (!this.#isAtRefusal || nudges === MOST_NUDGES) return endOfTurn(response);
      this.#report(() => ({ text: "" }));
    }
  }

  #note(update: SessionUpdate): void {
    if (!this.#isPrompted) return;
    if (update.sessionUpdate === "tool_call") this.#calls.set(update.toolCallId, update);
    // Copilot sends its own notes as if the agent had said them.
    const isMessage = update.sessionUpdate === "agent_message_chunk";
    if (isMessage && update.content.type === "text" && update.content.text.startsWith("Info: ")) return;
    if (isMessage || update.sessionUpdate === "tool_call") this.#isAtRefusal = false;
    this.#report((state) => readUpdate(update, state));
  }

  /** Never "always": the agent would keep that beyond this plan. */
  #answer({ toolCall, options }: RequestPermissionRequest): RequestPermissionResponse {
    const call = { ...this.#calls.get(toolCall.toolCallId), ...toolCall };
    const action = actionOf(call);
    const allowOnce =
      action && permits(this.#request, action) && options.find(({ kind }) => kind === "allow_once");
    const chosen = allowOnce || options.find(({ kind }) => kind === "reject_once");
    this.#isAtRefusal = !allowOnce;
    this.#report(() => ({
      activity: [callOf(call), ...(allowOnce ? [] : [toolEnd(call.toolCallId, true, true)])],
    }));
    return {
      outcome: chosen ? { outcome: "selected", optionId: chosen.optionId } : { outcome: "cancelled" },
    };
  }
}
