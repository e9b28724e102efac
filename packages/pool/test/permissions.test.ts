import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Sandbox } from "#kit/sandbox.ts";
import { commandsNeededBy } from "../src/internal.ts";
import { permits } from "../src/permissions/grant.ts";
import { invocation } from "../src/run/invocation.ts";
import { machine } from "./support.ts";

test.each([
  ["cd x && go test ./... | tail", ["go"]],
  ["CGO_ENABLED=0 make test", ["make", "CGO_ENABLED=0 make"]],
  ['NODE_OPTIONS="--a --b" ./run.sh', ["./run.sh", 'NODE_OPTIONS="--a --b" ./run.sh']],
  ["timeout 60 sh -c 'cargo test'", ["timeout", "sh", "cargo"]],
  ['test -z "$(gofmt -l .)"', ["gofmt"]],
  ["pnpm lint && git diff --exit-code && git describe", ["pnpm", "git describe"]],
  ["for f in *.sh; do shellcheck $f; done", ["shellcheck"]],
])("%s needs %j", (line, needed) => {
  expect(commandsNeededBy([line])).toEqual(needed);
});

function workspace() {
  const root = new Sandbox().write({ "lane/src/a.txt": "", "other/b.txt": "" });
  symlinkSync(root.path("other"), root.path("lane/link"));
  return { cwd: root.path("lane"), commandClasses: ["node"] };
}

test.each([
  ["cd src && cat ../src/a.txt | sed '/^a/d' > out.txt 2>/dev/null", true],
  ["PORT=$DWP_PORT node -e 'a >> /etc' 2>&1", true],
  ["for f in src/*; do wc -l $f; done", true],
  ["ls && perl -v", false],
  ["echo $(perl -v)", false],
  ["find . -exec perl {} +", false],
  ["git push", false],
  ["rm -r ../other", false],
  ["rm $SOMETHING", false],
  ["cat ~/notes", false],
  ["cd .. && node x", false],
  ["node x > ../other/b.txt", false],
  ["touch link/c.txt", false],
])("the command %s is permitted: %s", (command, isPermitted) => {
  expect(permits(workspace(), { kind: "run", command })).toBe(isPermitted);
});

test.each([
  [".npmrc", true],
  [".husky/pre-commit", true],
  [".git/config", false],
  [".claude/settings.local.json", false],
  ["link/b.txt", false],
])("a change to %s is permitted: %s", (path, isPermitted) => {
  expect(permits(workspace(), { kind: "change", paths: [path] })).toBe(isPermitted);
});

test("a reader may only read, and the network needs its grant", () => {
  const reader = { ...workspace(), readOnly: true, network: true };
  expect(permits(reader, { kind: "read", paths: ["src/a.txt"] })).toBe(true);
  expect(permits(reader, { kind: "run", command: "ls" })).toBe(false);
  expect([true, false].map((network) => permits({ ...workspace(), network }, { kind: "fetch" }))).toEqual([
    true,
    false,
  ]);
});

test.each([
  ["no login of its own", {}, {}, "stray"],
  ["a declared folder", { env: { CLAUDE_CONFIG_DIR: "~/work" } }, {}, undefined],
  ["a login in the usual folder", {}, { ".claude/.credentials.json": "{}" }, undefined],
  [
    "the key passed on purpose",
    { env_from: { ANTHROPIC_API_KEY: "ANTHROPIC_API_KEY" } },
    { ".claude/.credentials.json": "{}" },
    "stray",
  ],
])("an account with %s gets an exported key, or not", (_, fields, files, key) => {
  const here = machine({ ANTHROPIC_API_KEY: "stray" });
  new Sandbox(here.env.HOME).write(files);
  const { env } = invocation({ name: "a", kind: "claude", ...fields }, { ...here, brief: "", scratch: "" });
  expect(env.ANTHROPIC_API_KEY).toBe(key);
});
