import fc from "fast-check";
import { expect, test } from "vitest";
import { piecesOfAgent } from "../src/setup/agent-files.ts";
import { appendEntry, removeEntry } from "../src/setup/json-text.ts";

const pieceOf = (agent, path, launcher = ["dwp"]) =>
  piecesOfAgent(agent, launcher).find((piece) => piece.path === path);

test.each([
  ["claude", ".claude/settings.json", '{"hooks": []}', 'has a "hooks" that is not an object'],
  ["claude", ".claude/settings.json", '{"permissions": {"deny": "x"}}', "that is not an array"],
  ["claude", ".mcp.json", "[]", "is not a JSON object"],
  ["codex", ".codex/config.toml", "model = ", "is not valid TOML (line 1"],
  ["codex", ".codex/config.toml", 'mcp_servers = { docs = { command = "x" } }', "a table cannot be added"],
])("%s: %s is refused when it holds %s", (agent, path, text, cause) => {
  expect(() => pieceOf(agent, path).add(text)).toThrow(cause);
});

test.each([
  ["claude", ".mcp.json", '{"mcpServers": {"dwp": {"command": "mine"}}}'],
  ["codex", ".codex/config.toml", '[mcp_servers.dwp]\ncommand = "mine"\n'],
  ["claude", ".claude/skills/dwp/SKILL.md", "My own words."],
])("%s: the person's own %s is neither replaced nor removed", (agent, path, text) => {
  const piece = pieceOf(agent, path);
  expect([piece.add(text), piece.remove(text)]).toEqual([text, text]);
  expect(piece.remarks(text)).toHaveLength(1);
});

test("a timeout that the person changed survives the next init", () => {
  for (const [agent, path] of [
    ["claude", ".claude/settings.json"],
    ["codex", ".codex/config.toml"],
  ]) {
    const piece = pieceOf(agent, path);
    const edited = piece.add("").replace(/\b(20|3600)\b/, "45");
    expect(piece.add(edited)).toBe(edited);
  }
});

test("a text edit of JSON means what the same edit of its value means, in any layout", () => {
  const objects = fc.dictionary(fc.stringMatching(/^[a-z ,}]{1,4}$/), fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(objects, fc.constantFrom(0, 2, "\t"), fc.nat(), (object, indent, pick) => {
      const text = appendEntry(JSON.stringify(object, null, indent), [], "NEW", [1]);
      const expected = { ...JSON.parse(JSON.stringify(object)), NEW: [1] };
      expect(JSON.parse(text)).toEqual(expected);
      const key = Object.keys(expected)[pick % Object.keys(expected).length];
      delete expected[key];
      expect(JSON.parse(removeEntry(text, [key]))).toEqual(expected);
    }),
  );
});
