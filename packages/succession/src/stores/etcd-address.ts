import { basename, resolve } from "node:path";
import { tryGit } from "@dwp/io/git";
import { Refusal } from "@dwp/wire";

export interface EtcdAddress {
  /** Such as `https://10.0.0.1:2379`. */
  readonly endpoints: readonly string[];
  /** The URL's path, which stands in for the repository's identity. */
  readonly namespace?: string;
}

const URL_FORM = /^etcd(s?):\/\/([^/]+)(?:\/([\w.-]*))?$/;
const HOST_FORM = /^(?:[\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i;

export function parseEtcdUrl(url: string): EtcdAddress {
  if (url.includes("@")) {
    throw badUrl(
      "A store URL may not hold a user or password, since the plan remembers it.",
      "Set DWP_ETCD_USER and DWP_ETCD_PASSWORD instead.",
    );
  }
  const [, tls, hosts = "", namespace] = URL_FORM.exec(url) ?? [];
  const endpoints = hosts.split(",").map((host) => {
    const match = HOST_FORM.exec(host.trim());
    const endpoint = match && `http${tls}://${match[0]}${match[1] ? "" : ":2379"}`;
    if (endpoint && URL.canParse(endpoint)) return endpoint;
    throw badUrl(
      `${JSON.stringify(url)} is not a store.`,
      "Use file, herdr, etcd://host:port[,host:port] or etcds://host:port[,host:port].",
    );
  });
  return { endpoints, namespace: namespace || undefined };
}

/** A repository is known by its first commit: clones share it, whatever their paths and remotes. */
export async function keyPrefix(planDir: string, namespace?: string): Promise<string> {
  return `dwp/v1/${namespace ?? (await firstCommit(planDir))}/${basename(resolve(planDir))}/`;
}

async function firstCommit(planDir: string): Promise<string> {
  const ask = (...args: string[]): Promise<string | undefined> => tryGit(planDir, args);
  const isWhole = (await ask("rev-parse", "--is-shallow-repository")) === "false";
  const commit = isWhole && (await ask("rev-list", "--first-parent", "--max-parents=0", "HEAD"));
  if (commit) return commit;
  throw new Refusal({
    code: "repository_unknown",
    message:
      "A plan's keys in a shared store are named after its repository's first commit, and this folder has none, or is a shallow clone.",
    next: "Run git fetch --unshallow, or in etcd name the repository yourself, alike on every machine: --store etcd://host:port/NAME",
  });
}

function badUrl(message: string, next: string): Refusal {
  return new Refusal({ kind: "usage", code: "invalid_store", message, next });
}
