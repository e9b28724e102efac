import { isDirectory } from "@dwp/io";
import type { Backend } from "./backend.ts";
import { addonOf, type Binding, isRemote } from "./binding.ts";
import { laneDir } from "./folder.ts";

export interface Connection {
  readonly backend: Backend;
  /** What the plan must remember of this store. An etcd cluster's id is known once it has answered. */
  binding(): Binding;
}

/** Loads only the code of the store that is asked for. */
export async function connect(
  planDir: string,
  binding: Binding,
  env: NodeJS.ProcessEnv,
): Promise<Connection> {
  const { store } = binding;
  if (store === "file") {
    const { FileBackend } = await import("./file.ts");
    return { backend: new FileBackend(planDir), binding: () => ({ store }) };
  }
  if (store === "herdr") {
    const { HerdrBackend } = await import("./herdr.ts");
    return { backend: new HerdrBackend(planDir, env), binding: () => ({ store }) };
  }
  const lane = env.DWP_PANE && laneDir(planDir, env.DWP_PANE);
  if (lane && isDirectory(lane)) {
    const { FileBackend } = await import("./file.ts");
    return { backend: new FileBackend(lane), binding: () => binding };
  }
  const { keyPrefix, parseEtcdUrl } = await import("./etcd-address.ts");
  if (addonOf(store)) {
    const { openAddonStore } = await import("../addons/load.ts");
    const { AddonBackend } = await import("./addon.ts");
    const opened = await openAddonStore(store, env);
    const prefix = binding.prefix ?? (await keyPrefix(planDir));
    return { backend: new AddonBackend(opened, prefix, planDir), binding: () => ({ store, prefix }) };
  }
  const { gatewayTo } = await import("./etcd-gateway.ts");
  const { EtcdBackend } = await import("./etcd.ts");
  const address = parseEtcdUrl(store);
  const prefix = binding.prefix ?? (await keyPrefix(planDir, address.namespace));
  const gateway = gatewayTo(store, address.endpoints, env, binding.cluster);
  return {
    backend: new EtcdBackend(gateway, prefix, planDir),
    binding: () => ({ store, prefix, cluster: gateway.cluster }),
  };
}

/** The remembered store. Each machine may reach an etcd cluster by addresses of its own. */
export function reachedBy(remembered: Binding, url: string | undefined): Binding {
  const isEtcd = (store: string): boolean => isRemote(store) && !addonOf(store);
  return url && isEtcd(url) && isEtcd(remembered.store) ? { ...remembered, store: url } : remembered;
}

export function requestedStore(url: string | undefined, env: NodeJS.ProcessEnv): string | undefined {
  return url?.trim() || env.DWP_STORE?.trim() || undefined;
}
