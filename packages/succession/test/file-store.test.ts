import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { assertMayAct, readLead } from "../src/index.ts";
import { changeLead, messagesDir, openStore } from "../src/internal.ts";
import { holdsDir } from "../src/stores/folder.ts";
import { codeOf, planIn } from "./fixtures.ts";
import { storeSuite } from "./store-suite.ts";

storeSuite(() => "file");

test("a plan that never had a lead is left without a trace", async () => {
  const plan = planIn();
  await openStore(plan, { env: {} });
  await assertMayAct(plan, {}, {});
  expect(await readLead(plan, {})).toBeUndefined();
  expect(readdirSync(plan)).toEqual(["README.md"]);
});

test.each([".lead/record.json", "lead-store.json"])(
  "a damaged %s stops every write, and is named",
  async (file) => {
    const plan = planIn();
    await changeLead(await openStore(plan, { env: {} }), { verb: "claim" }, { name: "ada" });
    writeFileSync(join(plan, file), '{"schema":');
    await expect(assertMayAct(plan, { name: "ada" }, {})).rejects.toMatchObject({
      code: "store_unreachable",
      message: expect.stringContaining(file),
    });
  },
);

test.each(['{"schema":', '{"schema":"dwp/hold/v1"}'])(
  "a damaged hold is refused, and named: %s",
  async (text) => {
    const plan = planIn();
    const store = await openStore(plan, { env: {} });
    await (await store.lease("merge")).release();
    const path = join(holdsDir(plan), readdirSync(holdsDir(plan))[0]);
    writeFileSync(path, text);
    await expect(store.lease("merge")).rejects.toMatchObject({
      code: "store_unreachable",
      message: expect.stringContaining(path),
    });
  },
);

test("a damaged message is refused, and not waited on", async () => {
  const plan = planIn();
  const store = await openStore(plan, { env: {} });
  await store.post({ from: "ada", to: "bob", kind: "note", body: null });
  writeFileSync(join(messagesDir(plan), readdirSync(messagesDir(plan))[0]), '{"message":{"kind":1}}');
  expect(await codeOf(store.until(() => store.inbox("bob")))).toBe("invalid_message");
});

test.each(["redis://a:1", "etcd://", "etcd://a:99999", "etcd://a:1,", "etcd://root:hunter2@a:1"])(
  "%s is refused as a store",
  async (url) => expect(await codeOf(openStore(planIn(), { url, env: {} }))).toBe("invalid_store"),
);
