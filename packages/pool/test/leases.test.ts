import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { execa } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { akDouble } from "#kit/ak.ts";
import { type Account, leaseAccount, leasesOf, NoAccount, releaseLeases } from "../src/index.ts";
import { renewLease } from "../src/internal.ts";
import { identityOf } from "../src/machine/identity.ts";
import { machine, NOW, poolOf, vendor } from "./support.ts";

const codex = vendor("alt", "codex");

async function lease(accounts: Account[], owner: string, options) {
  const leased = await leaseAccount(poolOf(...accounts), {}, { ...options, owner });
  return leased instanceof NoAccount ? leased.code : leased.account.name;
}

test("of racing callers one gets a Codex account, while a Claude account serves them all", async () => {
  const here = machine();
  const race = (account: Account) =>
    Promise.all(["a", "b", "c", "d"].map((owner) => lease([account], owner, here)));

  expect((await race(codex)).sort()).toEqual([
    "accounts_leased",
    "accounts_leased",
    "accounts_leased",
    "alt",
  ]);
  expect(await race(vendor("work", "claude"))).toEqual(["work", "work", "work", "work"]);
  expect(leasesOf(vendor("work", "claude"), here)).toHaveLength(4);
});

test("a lease binds the same login under another name, and no other login", async () => {
  const here = machine();
  mkdirSync(`${here.cwd}/.codex`);
  symlinkSync(".codex", `${here.cwd}/link`);
  await lease([codex], "plan-a", here);

  expect(
    await lease([vendor("main", "codex", { env: { CODEX_HOME: "~/link/", NO_COLOR: "1" } })], "plan-b", here),
  ).toBe("accounts_leased");
  expect(await lease([vendor("alt", "codex", { env: { CODEX_HOME: "~/other" } })], "plan-b", here)).toBe(
    "alt",
  );
  expect(await lease([vendor("alt", "codex", { env_from: { CODEX_API_KEY: "HOME" } })], "plan-c", here)).toBe(
    "alt",
  );
  expect(identityOf({ name: "default", kind: "codex", via: "agentkit" }, here.env)).toBe(
    identityOf(codex, here.env),
  );
});

test("a lease is renewed by its owner, expires, and is released by its owner alone", async () => {
  const here = { ...machine(), ttlSeconds: 60 };
  const at = (second: number) => ({ ...here, now: NOW + second * 1000 });
  await lease([codex], "a", here);

  expect(await lease([codex], "a", at(30))).toBe("alt");
  expect(await lease([codex], "b", at(89))).toBe("accounts_leased");
  expect(await lease([codex], "b", at(90))).toBe("alt");
  expect(await renewLease(codex, { ...at(90), owner: "a" })).toBeUndefined();
  expect(await releaseLeases("a", codex, at(90))).toEqual([]);
  expect(await releaseLeases("b", undefined, at(90))).toHaveLength(1);
  expect(leasesOf(codex, at(90))).toEqual([]);
});

test("a lease ends with the process that holds it", async () => {
  const here = machine();
  const holder = spawn("sleep", ["60"]);
  onTestFinished(() => void holder.kill());
  await lease([codex], "a", here);
  await renewLease(codex, { ...here, owner: "a", pid: holder.pid });
  expect(await lease([codex], "b", here)).toBe("accounts_leased");

  holder.kill("SIGKILL");
  await once(holder, "exit");
  expect(await lease([codex], "b", here)).toBe("alt");
});

describe("an agentkit account", () => {
  const viaAk = (name: string): Account => ({ name, kind: "codex", via: "agentkit" });

  test("is passed over while another user of ak holds it, and is leased and released in ak too", async () => {
    const ak = akDouble({ "codex@best": { headroom_pct: 90 }, "codex@next": { headroom_pct: 50 } });
    const here = machine(ak.env);
    await execa(ak.program, ["lease", "codex", "@best", "--owner", "local:w1:p1"]);

    expect(await lease([viaAk("best"), viaAk("next")], "Zoë's lane", here)).toBe("next");
    expect(ak.leases().map(({ owner }) => owner)).toEqual(["local:w1:p1", "Zo__s_lane"]);
    await releaseLeases("Zoë's lane", undefined, here);
    expect(ak.leases()).toHaveLength(1);
  });

  test("that is logged out or unknown to ak is unavailable", async () => {
    const here = machine(akDouble({ "codex@out": { status: "no_login" } }).env);

    expect(
      await leaseAccount(poolOf(viaAk("out"), viaAk("typo")), {}, { ...here, owner: "a" }),
    ).toMatchObject({
      code: "accounts_unavailable",
      message: expect.stringMatching(/no_login.*unknown account/),
    });
  });
});
