// One line for each vendor's CLI. The exported name is its `kind` in a pool, and its `--agent` in `dwp init`.
export { claude } from "./claude/index.ts";
export { codex } from "./codex/index.ts";
export { copilot } from "./copilot/index.ts";
export { gemini } from "./gemini/index.ts";
export { opencode } from "./opencode/index.ts";
