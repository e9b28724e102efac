import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { describeEtcd, etcdCluster, etcdLink, sharedCluster, storeUrl } from "#kit/etcd.ts";
import { gitRepo, Sandbox, until } from "#kit/sandbox.ts";
import { assertMayAct, readLead } from "../src/index.ts";
import { acquireLead, changeLead, openRelay, openStore, standBy } from "../src/internal.ts";
import { STORE_FILE } from "../src/stores/binding.ts";
import { gatewayTo } from "../src/stores/etcd-gateway.ts";
import { FileBackend } from "../src/stores/file.ts";
import { apart, codeOf, planIn } from "./fixtures.ts";

const claim = async (plan: string, name: string, url?: string, env = {}) =>
  changeLead(await openStore(plan, { url, env }), { verb: "claim" }, { name });

async function ownCluster(options) {
  const cluster = await etcdCluster(options);
  onTestFinished(cluster.stop);
  return cluster;
}

describeEtcd("on a three-member etcd", () => {
  const cluster = sharedCluster();

  test("clones share a plan's record; a same-named plan of another repository has its own", async () => {
    const origin = gitRepo({ "a.txt": "one" });
    const clone = new Sandbox();
    clone.git("clone", "-q", origin.commit("later").root, ".");
    await claim(planIn(origin), "ada", cluster.url);
    expect(await codeOf(claim(planIn(clone.commit("own work")), "bo", cluster.url))).toBe("already_led");
    expect(await codeOf(claim(planIn(gitRepo({ "a.txt": "two" })), "bo", cluster.url))).toBe("allowed");

    const shallow = new Sandbox();
    shallow.git("clone", "-q", "--depth=1", `file://${origin.root}`, ".");
    expect(await codeOf(claim(planIn(shallow), "cy", cluster.url))).toBe("repository_unknown");
  });

  test("a plan changes stores only while it has no lead, and its epochs go on", async () => {
    const [plan, url] = [planIn(), apart(cluster.url)];
    await claim(plan, "ada");
    expect(await codeOf(claim(plan, "bo", url))).toBe("store_mismatch");
    expect(await codeOf(readLead(plan, {}, { url }))).toBe("store_mismatch");
    await changeLead(await openStore(plan, { env: {} }), { verb: "release" }, { name: "ada" });
    expect((await claim(plan, "bo", url)).record.epoch).toBe(3);
    expect(await codeOf(claim(plan, "ada", "file"))).toBe("store_mismatch");
    expect(await readLead(plan, {})).toMatchObject({ store: url, record: { lead: "bo" } });
  });

  test("a copy of the plan that remembers no store is fenced by the one in DWP_STORE", async () => {
    const url = apart(cluster.url);
    await claim(planIn(), "ada", url);
    expect(await codeOf(assertMayAct(planIn(), { name: "bo" }, { DWP_STORE: url }))).toBe("not_the_lead");
  });

  test("a record that a later dwp wrote, with more in it, can still be changed", async () => {
    const plan = planIn();
    await claim(plan, "ada", apart(cluster.url));
    const key = btoa(`${JSON.parse(readFileSync(join(plan, STORE_FILE), "utf8")).prefix}lead`);
    const { kvs } = await cluster.call("kv/range", { key });
    const value = btoa(JSON.stringify({ ...JSON.parse(atob(kvs[0].value)), more: 1 }));
    await cluster.call("kv/put", { key, value });
    expect((await claim(plan, "ada")).via).toBe("refresh");
  });

  test("another cluster cannot answer for the plan's own", async () => {
    const plan = planIn();
    await claim(plan, "ada", apart(cluster.url));
    const other = await ownCluster({ size: 1 });
    await expect(assertMayAct(plan, {}, { DWP_STORE: other.url })).rejects.toThrow("it is etcd cluster");
  });

  test("a lead that is cut off stops before its standby starts, and its writes are refused", async () => {
    const link = await etcdLink(cluster);
    const [here, there] = [planIn(), planIn()];
    const ada = await acquireLead(await openStore(here, { url: apart(link.url), env: {} }), { name: "ada" });
    onTestFinished(() => ada.close());
    copyFileSync(join(here, STORE_FILE), join(there, STORE_FILE));
    const store = await openStore(there, { url: cluster.url, env: {} });
    const bo = await standBy(store, { name: "bo", onJoined: link.cut });
    onTestFinished(() => bo.close());

    expect([ada.signal.reason?.code, bo.caller.epoch]).toEqual(["hold_lost", 2]);
    expect(await codeOf(assertMayAct(here, ada.caller, {}))).toBe("store_unreachable");
    link.restore();
    expect(await codeOf(assertMayAct(here, ada.caller, {}))).toBe("not_the_lead");
  });

  test.each(["killed", "frozen"])(
    "lead and standby carry on when the member they use is %s",
    async (fate) => {
      const victim = await cluster.raftLeader();
      const url = apart(storeUrl([cluster.ports[victim], ...cluster.ports.toSpliced(victim, 1)]));
      const store = await openStore(planIn(), { url, env: {} });
      const ada = await acquireLead(store, { name: "ada" });
      const standby = standBy(await openStore(planIn(), { url, env: {} }), { name: "bo" });
      await until(async () => (await ada.standbys()).length);

      onTestFinished(
        async () =>
          void (await (fate === "killed" ? cluster.restart(victim) : cluster.signal(victim, "SIGCONT"))),
      );
      await (fate === "killed" ? cluster.kill(victim) : cluster.signal(victim, "SIGSTOP"));
      await ada.assertHeld();
      await ada.handOver("bo");
      const bo = await standby;
      expect(bo.change).toMatchObject({ epoch: 2, via: "handover" });
      await bo.release();
    },
  );

  test("without a quorum nothing is answered, and nothing falls back to a file", async () => {
    const [plan, url] = [planIn(), apart(cluster.url)];
    await claim(plan, "ada", url);
    onTestFinished(() => cluster.restart(0, 1));
    await Promise.all([cluster.kill(0), cluster.kill(1)]);

    const fresh = planIn();
    const attempts = [assertMayAct(plan, { name: "ada" }, {}), claim(fresh, "bo", url)];
    expect(await Promise.all(attempts.map(codeOf))).toEqual(["store_unreachable", "store_unreachable"]);
    expect(readdirSync(fresh)).toEqual(["README.md"]);
  });

  test("user and password come from the environment, and the plan keeps neither", async () => {
    const { url, call } = await ownCluster({ size: 1 });
    await call("auth/user/add", { name: "root", password: "right one" });
    await call("auth/user/grant", { user: "root", role: "root" });
    await call("auth/enable", {});
    const plan = planIn();
    const signedIn = (password) => ({ DWP_ETCD_USER: "root", DWP_ETCD_PASSWORD: password });

    await expect(claim(plan, "ada", apart(url))).rejects.toMatchObject({
      next: expect.stringContaining("DWP_ETCD_USER"),
    });
    await expect(claim(plan, "ada", apart(url), signedIn("wrong"))).rejects.toThrow("authentication failed");
    const store = await openStore(plan, { url: apart(url), env: signedIn("right one") });
    const lead = await acquireLead(store, { name: "ada" });
    await lead.release();
    expect(await store.record()).toMatchObject({ lead: null, epoch: 2 });
    expect(readFileSync(join(plan, STORE_FILE), "utf8")).not.toMatch(/right one|root/);
  });

  test("with JWT auth, a lead and a watch outlive the token that a new user makes stale", async () => {
    const pem = { format: "pem", type: "pkcs1" } as const;
    const pair = generateKeyPairSync("rsa", {
      modulusLength: 2048,
      publicKeyEncoding: { ...pem, type: "spki" },
      privateKeyEncoding: pem,
    });
    const dir = new Sandbox().write(pair);
    const { url, call } = await ownCluster({
      size: 1,
      jwt: { publicKey: dir.path("publicKey"), privateKey: dir.path("privateKey") },
    });
    const root = { name: "root", password: "right one" };
    await call("auth/user/add", root);
    await call("auth/user/grant", { user: "root", role: "root" });
    await call("auth/enable", {});
    const env = { DWP_ETCD_USER: root.name, DWP_ETCD_PASSWORD: root.password };
    const store = await openStore(planIn(), { url: apart(url), env });
    const lead = await acquireLead(store, { name: "ada" });

    const { token } = await call("auth/authenticate", root);
    await call("auth/user/add", { name: "bo", password: "another" }, 0, { Authorization: token });
    const heard = store.until(async () => (await store.inbox("ada"))[0]);
    await lead.assertHeld();
    await store.post({ from: "bo", to: "ada", kind: "notice", body: "hello" });
    expect(await heard).toMatchObject({ body: "hello" });
    await lead.release();
  });

  test("a lane's folder carries its mail both ways, with no way to etcd", async () => {
    const plan = planIn();
    const store = await openStore(plan, { url: apart(cluster.url), env: {} });
    const waiting = await store.post({ from: "T-b", to: "T-a", kind: "ask", body: "which?" });
    const relay = await openRelay(store, plan, "T-a.1", () => ["T-a"]);
    const lane = await openStore(plan, { env: { DWP_PANE: "T-a.1" } });
    expect(lane.backend).toBeInstanceOf(FileBackend);

    expect(await lane.inbox("T-a")).toEqual([waiting]);
    await lane.take(waiting);
    const later = await store.post({ from: "T-b", to: "T-a", kind: "notice", body: "later" });
    await until(async () => (await lane.inbox("T-a")).length);
    const last = await lane.post({ from: "T-a", to: "lead", kind: "escalation", body: "help" });
    await relay.close(new AbortController().signal);
    expect([await store.inbox("lead"), await store.inbox("T-a")]).toEqual([[last], [later]]);
  });

  test("etcds:// checks the server's certificate and shows the client's", async () => {
    const dir = new Sandbox();
    const [cert, key] = [dir.path("cert.pem"), dir.path("key.pem")];
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=dwp -addext subjectAltName=IP:127.0.0.1";
    execFileSync("openssl", [...request.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });
    const url = apart((await ownCluster({ size: 1, tls: { ca: cert, cert, key } })).url);
    const identity = { DWP_ETCD_CERT: cert, DWP_ETCD_KEY: key };

    const { record } = await until(() => claim(planIn(), "ada", url, { DWP_ETCD_CACERT: cert, ...identity }));
    expect(record.lead).toBe("ada");
    const refusals = [identity, { DWP_ETCD_CACERT: cert }].map((env) =>
      claim(planIn(), "ada", url, env).catch((error) => error),
    );
    expect(await Promise.all(refusals)).toMatchObject([
      { code: "store_unreachable", message: expect.stringContaining("self-signed certificate") },
      { code: "store_unreachable", next: expect.stringContaining("DWP_ETCD_CERT") },
    ]);

    // With authentication on, the gateway refuses a certificate that has a common name.
    const env = { DWP_ETCD_CACERT: cert, ...identity };
    const gateway = gatewayTo(url, [`https://${new URL(url).host}`], env);
    await gateway.call("auth/user/add", { name: "root", password: "right one" });
    await gateway.call("auth/user/grant", { user: "root", role: "root" });
    await gateway.call("auth/enable", {});
    await expect(claim(planIn(), "ada", url, env)).rejects.toMatchObject({
      message: expect.stringContaining("CommonName of client"),
      next: expect.stringContaining("no common name"),
    });
  });
});
