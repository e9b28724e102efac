import { homedir } from "node:os";
import { join } from "node:path";
import { installAddon, setAddon } from "@dwp/config";
import { beforeEach, describe, expect, test } from "vitest";
import { gitRepo, scratchDir, WORKSPACE } from "#kit/sandbox.ts";
import sample from "../../../test-fixtures/sample-store/store.js";
import { leadStoreSuite } from "../src/entries/store.ts";
import { openStore } from "../src/internal.ts";
import { planIn } from "./fixtures.ts";
import { storeSuite } from "./store-suite.ts";

const newUrl = () => `logfile://${join(scratchDir(), "log")}`;
const switchAddon = (enabled) => setAddon(homedir(), "logfile", { enabled });

beforeEach(async () => {
  installAddon("logfile", join(WORKSPACE, "test-fixtures/sample-store"));
  await switchAddon(true);
});

async function failuresOf(change) {
  const url = newUrl();
  const suite = leadStoreSuite(() => ({ ...sample.open(url), ...change(sample.open(url)) }));
  const results = await Promise.allSettled(suite.map(({ run }) => run()));
  return suite.filter((_, at) => results[at].status === "rejected").map(({ name }) => name);
}

test("the public suite passes the sample store, and fails one whose swap is not atomic or whose keys end early", async () => {
  const racy = ({ get, swap }) => ({
    async swap(key, seen, next, ttl) {
      if ((await get(key)) !== seen) return false;
      while (!(await swap(key, await get(key), next, ttl)));
      return true;
    },
  });
  const early = ({ swap }) => ({ swap: (key, seen, next, ttl) => swap(key, seen, next, ttl && ttl / 2) });
  expect(await failuresOf(() => ({}))).toEqual([]);
  expect(await failuresOf(racy)).toEqual([expect.stringContaining("racers")]);
  expect(await failuresOf(early)).toEqual([expect.stringContaining("time to live")]);
});

test("a store whose addon is off is not loaded, and one that fails stops the caller", async () => {
  const open = (url) => openStore(planIn(gitRepo()), { url, env: {} });
  await expect(open("logfile:///no/such/folder/log")).rejects.toMatchObject({ code: "store_unreachable" });
  await switchAddon(false);
  await expect(open(newUrl())).rejects.toMatchObject({
    code: "invalid_store",
    next: "dwp config enable logfile",
  });
});

describe("on an addon's store", () => storeSuite(newUrl));
