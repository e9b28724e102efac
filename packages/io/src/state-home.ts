import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** Where programs keep what belongs to this machine and user, by the XDG convention. */
export function stateHome(env: NodeJS.ProcessEnv): string {
  const stated = env.XDG_STATE_HOME;
  return stated && isAbsolute(stated) ? stated : join(env.HOME || homedir(), ".local/state");
}
