import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { createExclusive } from "./files/write.ts";
import { stateHome } from "./state-home.ts";

/** Where a process runs. Its pid means nothing anywhere else. */
export interface Machine {
  readonly host: string;
  /** Only a Mac has one, because its host name follows the network. */
  readonly machine_id?: string | undefined;
}

export function thisHost(): Machine {
  return { host: hostname(), machine_id: machineId() };
}

export function isThisHost({ host, machine_id }: Machine): boolean {
  return host === hostname() || (machine_id !== undefined && machine_id === machineId());
}

function machineId(): string | undefined {
  if (process.platform !== "darwin") return undefined;
  const path = join(stateHome(process.env), "dwp/machine-id");
  const stored = (): string | undefined => readFileSync(path, "utf8").trim() || undefined;
  try {
    return stored();
  } catch {
    return create(path) ? stored() : undefined;
  }
}

/** In an agent's sandbox it cannot be made, and the host name has to do. */
function create(path: string): boolean {
  try {
    mkdirSync(dirname(path), { recursive: true });
    createExclusive(path, `${randomUUID()}\n`);
    return true;
  } catch {
    return false;
  }
}
