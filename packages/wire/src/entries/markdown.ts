// Markdown that stays well formed whatever text goes into it.
export { markdownFence, markdownTable, markdownText } from "../markdown.ts";
