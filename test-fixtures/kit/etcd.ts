import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, onTestFinished, test } from "vitest";
import { until } from "./sandbox.ts";

/** `describe` for tests that need a real etcd. Where none is installed it skips, and says so. */
export function describeEtcd(name: string, body: () => void) {
  if (spawnSync("etcd", ["--version"]).status === 0) return describe(name, body);
  return test(name, ({ skip }) => {
    console.warn(`Skipped "${name}": etcd is not installed (Debian's package is etcd-server).`);
    skip();
  });
}

export type EtcdCluster = Awaited<ReturnType<typeof etcdCluster>>;

/** Three members for the tests of one `describe`. The object is filled in before the first of them runs. */
export function sharedCluster() {
  const cluster = {} as EtcdCluster;
  beforeAll(async () => void Object.assign(cluster, await etcdCluster()));
  afterAll(() => cluster.stop());
  return cluster;
}

/** Starts a real cluster on 127.0.0.1. Call `stop` when done. With `tls`, clients must show a certificate. */
export async function etcdCluster({
  size = 3,
  tls,
  jwt,
}: {
  size?: number;
  tls?: { ca: string; cert: string; key: string };
  /** The files of an RSA key pair, with which it signs its tokens. */
  jwt?: { publicKey: string; privateKey: string };
} = {}) {
  const dir = mkdtempSync(join(tmpdir(), "dwp-etcd-"));
  const all = await freePorts(2 * size);
  const ports = all.slice(0, size);
  const peers = all.slice(size).map((port) => `http://127.0.0.1:${port}`);
  const members: ChildProcess[] = [];

  const start = (index: number) => {
    const client = `${tls ? "https" : "http"}://127.0.0.1:${ports[index]}`;
    const flags = {
      name: `m${index}`,
      "data-dir": join(dir, `m${index}`),
      "listen-client-urls": client,
      "advertise-client-urls": client,
      "listen-peer-urls": peers[index],
      "initial-advertise-peer-urls": peers[index],
      "initial-cluster": peers.map((url, at) => `m${at}=${url}`).join(","),
      "initial-cluster-token": dir,
      ...(jwt && {
        "auth-token": `jwt,pub-key=${jwt.publicKey},priv-key=${jwt.privateKey},sign-method=RS256`,
      }),
      ...(tls && {
        "cert-file": tls.cert,
        "key-file": tls.key,
        "trusted-ca-file": tls.ca,
        "client-cert-auth": true,
      }),
    };
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    members[index] = spawn("etcd", args, { stdio: "ignore" });
  };
  const kill = async (index: number) => {
    const member = members[index];
    if (member.kill("SIGKILL")) await once(member, "exit");
  };
  const call = async (path: string, body: object, index = 0, headers = {}) => {
    const init = { method: "POST", headers, body: JSON.stringify(body), signal: AbortSignal.timeout(2000) };
    return (await fetch(`http://127.0.0.1:${ports[index]}/v3/${path}`, init)).json();
  };
  const ready = (index: number) =>
    until(async () =>
      tls ? isListening(ports[index]) : (await call("kv/range", { key: "AA==" }, index)).header,
    );

  for (const index of ports.keys()) start(index);
  await Promise.all(ports.map((_, index) => ready(index)));
  return {
    /** For `--store` or `DWP_STORE`. */
    url: storeUrl(ports, tls ? "etcds" : "etcd"),
    ports,
    /** A request to a member's JSON gateway. */
    call,
    kill,
    signal: (index: number, signal: "SIGSTOP" | "SIGCONT") => members[index].kill(signal),
    async restart(...indexes: number[]) {
      for (const index of indexes) start(index);
      await Promise.all(indexes.map(ready));
    },
    /** The index of the member that leads the cluster itself. */
    async raftLeader() {
      // There is none during an election, and a member that has just come back may still think that it leads.
      const { index } = await until(async () => {
        const statuses = await Promise.all(ports.map((_, at) => call("maintenance/status", {}, at)));
        const index = statuses.findIndex(({ header }) =>
          statuses.every(({ leader }) => leader === header.member_id),
        );
        return index >= 0 && { index };
      });
      return index;
    },
    async stop() {
      await Promise.all(ports.map((_, index) => kill(index)));
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

/** One client's own way to the cluster, which lasts for one test. Once cut it drops every byte, as a dead link does. */
export async function etcdLink(cluster: { ports: number[] }) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const relay = (from: Socket, to: Socket) => {
    sockets.add(from);
    from.on("data", (chunk) => isCut || to.write(chunk));
    from.on("error", () => {}).on("close", () => isCut || to.end());
  };
  const servers = cluster.ports.map((port) =>
    createServer((client) => {
      const member = connect(port, "127.0.0.1");
      relay(client, member);
      relay(member, client);
    }),
  );
  const dropAll = () => {
    for (const socket of sockets) socket.destroy();
    sockets.clear();
  };
  onTestFinished(() => {
    dropAll();
    for (const server of servers) server.close();
  });
  return {
    url: storeUrl(await Promise.all(servers.map(listen))),
    cut() {
      isCut = true;
    },
    restore() {
      dropAll();
      isCut = false;
    },
  };
}

export function storeUrl(ports: number[], scheme = "etcd") {
  return `${scheme}://${ports.map((port) => `127.0.0.1:${port}`).join(",")}`;
}

async function listen(server: ReturnType<typeof createServer>) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer());
  const ports = await Promise.all(servers.map(listen));
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function isListening(port: number) {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect");
  return socket.destroy();
}
