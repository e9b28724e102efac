import { expect, test } from "vitest";
import { Sandbox } from "#kit/sandbox.ts";
import { type Pool, poolDigest, readPool } from "../src/index.ts";
import { withAccount, writePool } from "../src/internal.ts";
import { poolOf } from "./support.ts";

const work = { name: "work", kind: "claude" };
const read = (text: string) => readPool(new Sandbox().write({ "pool.json": text }).root);

test("a pool's digest is that of its content, however the file is saved", () => {
  const plan = new Sandbox();
  expect(readPool(plan.root).accounts).toEqual([]);
  writePool(plan.root, poolOf(work));

  expect(poolDigest(read(`\ufeff${plan.read("pool.json").replaceAll("\n", "\r\n")}`))).toBe(
    poolDigest(poolOf(work)),
  );
  expect(poolDigest(poolOf({ ...work, args: ["-x"] }))).not.toBe(poolDigest(poolOf(work)));
});

test("adding a name again replaces that account in its place", () => {
  const other = { name: "other", kind: "codex" };

  expect(withAccount(poolOf(work, other), { ...work, role: "reviewer" })).toEqual(
    poolOf({ ...work, role: "reviewer" }, other),
  );
});

test.each([
  [[work, work], "accounts[1].name: repeats the name work"],
  [[{ ...work, kind: "cursor" }], "kind: must be one of claude, codex"],
  [[{ ...work, kind: "command" }], "command: is missing"],
  [[{ ...work, via: "herdr" }], "target: is missing"],
  [[{ ...work, via: "agentkit", args: [] }], "args: applies only with via direct"],
  [[{ ...work, via: "agentkit", kind: "gemini" }], "kind: cannot be gemini with via agentkit"],
  [[{ ...work, evn: {} }], "evn: unknown field"],
])("a bad account is refused with its field and line", (accounts, problem) => {
  const reading = () => read(JSON.stringify(poolOf(...accounts), null, 2));

  expect(reading).toThrow(problem);
  expect(reading).toThrow(/pool\.json:\d+/);
});

test.each([
  { env: { ANTHROPIC_API_KEY: "correct-horse" } },
  { env_from: { ANTHROPIC_API_KEY: "correct-horse" } },
  { args: [`--key=sk-ant-${"correct-horse".repeat(2)}`] },
])("a secret's value is refused and never shown", (fields) => {
  const refusal = withAccount(poolOf(), { ...work, ...fields });

  expect(refusal).toBeInstanceOf(Error);
  expect(String(refusal)).not.toContain("horse");
});

test("a pool is written in the oldest generation that holds it", () => {
  const plain = { name: "a", kind: "claude" };
  const withModel = withAccount(poolOf(), { ...plain, model: "opus" }) as Pool;

  expect(withModel.schema).toBe("dwp/pool/v2");
  expect(withAccount(withModel, plain)).toEqual(poolOf(plain));
});
