// How each vendor's HTTP API spells a scripted turn. Only `model-server.ts` uses this.

export type Api = "anthropic" | "openai" | "gemini";
export type Call = { name: string; input: object; namespace?: string };
export type Usage = { input: number; cached: number; output: number };
export type Quota = { usedPct: number; resetsAt: number };
type Reply = { id: string; usage: Usage; text?: string; call?: Call };

interface Dialect {
  /** The tool calls with which this CLI writes a new file and runs a command. */
  write(path: string, content: string, tools: string[]): Call;
  run(command: string, tools: string[]): Call;
  /** The server-sent events of one reply. */
  events(reply: Reply): { type?: string }[];
  error(status: number, resetsAt?: number): object;
  /** Headers that describe a subscription's five-hour window. */
  quota(quota: Quota): Record<string, string>;
}

const ANTHROPIC_ERRORS: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  500: "api_error",
  503: "api_error",
  529: "overloaded_error",
};

// OpenCode (`read`) and Copilot (`view`) speak Anthropic's API too, with tools of their own in lower case.
const anthropic: Dialect = {
  write(path, content, tools) {
    if (tools.includes("view")) return { name: "create", input: { path, file_text: content } };
    if (tools.includes("read")) return { name: "write", input: { filePath: path, content } };
    return { name: "Write", input: { file_path: path, content } };
  },
  run: (command, tools) => ({
    name: tools.includes("Read") ? "Bash" : "bash",
    input: { command, description: "Run it" },
  }),
  events({ id, usage, text, call }) {
    const counts = { input_tokens: usage.input, cache_read_input_tokens: usage.cached, output_tokens: 0 };
    const message = { id, type: "message", role: "assistant", model: "claude-sonnet-4-5", content: [] };
    const block = call
      ? { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} }
      : { type: "text", text: "" };
    const delta = call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text };
    return [
      { type: "message_start", message: { ...message, usage: counts } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      {
        type: "message_delta",
        delta: { stop_reason: call ? "tool_use" : "end_turn" },
        usage: { output_tokens: usage.output },
      },
      { type: "message_stop" },
    ];
  },
  error(status) {
    const type = ANTHROPIC_ERRORS[status] ?? "invalid_request_error";
    return { type: "error", error: { type, message: `Scripted ${type}` } };
  },
  quota: ({ usedPct, resetsAt }) => ({
    "anthropic-ratelimit-unified-status":
      usedPct >= 100 ? "rejected" : usedPct >= 90 ? "allowed_warning" : "allowed",
    "anthropic-ratelimit-unified-representative-claim": "five_hour",
    "anthropic-ratelimit-unified-reset": String(resetsAt),
    "anthropic-ratelimit-unified-5h-reset": String(resetsAt),
    "anthropic-ratelimit-unified-5h-utilization": String(usedPct / 100),
  }),
};

const openai: Dialect = {
  write(path, content, tools) {
    const lines = content.replace(/\n$/, "").replaceAll(/^/gm, "+");
    const patch = `*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch`;
    return this.run(`apply_patch <<'PATCH'\n${patch}\nPATCH`, tools);
  },
  run: (cmd) => ({ name: "exec_command", input: { cmd } }),
  events({ id, usage, text, call }) {
    const { input, ...named } = call ?? {};
    const item = call
      ? { type: "function_call", call_id: `call_${id}`, ...named, arguments: JSON.stringify(input) }
      : { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] };
    const counts = {
      input_tokens: usage.input + usage.cached,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
      total_tokens: usage.input + usage.cached + usage.output,
    };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage: counts } },
    ];
  },
  error: (status, resetsAt) => ({
    error: resetsAt
      ? { type: "usage_limit_reached", plan_type: "plus", resets_at: resetsAt }
      : { type: status === 429 ? "rate_limit_exceeded" : "invalid_request_error", message: "Scripted error" },
  }),
  quota: ({ usedPct, resetsAt }) => ({
    "x-codex-primary-used-percent": String(usedPct),
    "x-codex-primary-window-minutes": "300",
    "x-codex-primary-reset-at": String(resetsAt),
  }),
};

const gemini: Dialect = {
  write: (path, content) => ({ name: "write_file", input: { file_path: path, content } }),
  run: (command) => ({ name: "run_shell_command", input: { command } }),
  events({ usage, text, call }) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text };
    const usageMetadata = {
      promptTokenCount: usage.input + usage.cached,
      cachedContentTokenCount: usage.cached,
      candidatesTokenCount: usage.output,
      totalTokenCount: usage.input + usage.cached + usage.output,
    };
    const chunk: object = {
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata,
    };
    return [chunk];
  },
  error(code) {
    if (code >= 500) return { error: { code, message: "The model is overloaded.", status: "UNAVAILABLE" } };
    if (code !== 429) return { error: { code, message: "Scripted error", status: "INVALID_ARGUMENT" } };
    // A daily quota, since Gemini CLI retries any other for minutes.
    const violations = [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }];
    const details = [{ "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations }];
    return { error: { code, message: "Scripted error", status: "RESOURCE_EXHAUSTED", details } };
  },
  quota: () => ({}),
};

export const DIALECTS: Record<Api, Dialect> = { anthropic, openai, gemini };
