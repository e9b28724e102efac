import { relative } from "node:path";
import { resolveInside } from "@dwp/io";
import { captureProcess } from "@dwp/io/process";

/** An editable install is a folder on the search path, or with setuptools a finder that maps packages to folders. */
const PROBE = `
import os, sys
mapped = [os.path.dirname(path) for name, module in list(sys.modules.items()) if name.startswith("__editable__")
          for path in getattr(module, "MAPPING", {}).values()]
for path in sys.path[1:] + mapped:
    if not path.endswith("-packages") and not path.startswith(sys.prefix): print(path)`;

/** The folders of the checkout from which the `python3` on the PATH imports, wherever that Python is installed. */
export async function editablePaths(top: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const { stdout } = await captureProcess({
    command: ["python3", "-c", PROBE],
    cwd: "/",
    env,
    timeoutSeconds: 30,
  });
  const inside = stdout
    .split("\n")
    .flatMap((path) => (path.startsWith("/") && resolveInside(top, path)) || []);
  return [...new Set(inside.map((path) => relative(top, path)))];
}
