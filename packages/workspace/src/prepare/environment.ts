import { delimiter, isAbsolute, join, relative } from "node:path";
import { isDirectory, resolveInside } from "@dwp/io";
import { withoutRepositoryVariables } from "@dwp/io/git";
import { slotVariables } from "../slot.ts";
import { dirOf } from "../workspace.ts";
import { cargoTargetOf } from "./cargo.ts";
import { type Prepared, preparedOf, virtualenvOf } from "./prepared.ts";
import { pythonRedirectOf } from "./python.ts";

const SEARCH_PATHS = [
  "PATH",
  "NODE_PATH",
  "PYTHONPATH",
  "PERL5LIB",
  "RUBYLIB",
  "CLASSPATH",
  "LD_LIBRARY_PATH",
];
const PLACES = [
  "VIRTUAL_ENV",
  "CONDA_PREFIX",
  "UV_PROJECT_ENVIRONMENT",
  "GOWORK",
  "GOBIN",
  "BUNDLE_GEMFILE",
  "INIT_CWD",
  "npm_config_local_prefix",
  "npm_package_json",
];

/**
 * The environment for a command in the workspace whose checkout is at `path`. What pointed into the person's checkout,
 * at `top`, points into the workspace.
 */
export function workspaceEnv(
  { top, path }: { top: string; path: string },
  parent: NodeJS.ProcessEnv,
  prepared: Pick<Prepared, "virtualenv"> | undefined = preparedOf({ dir: dirOf(path) }),
): NodeJS.ProcessEnv {
  const dir = dirOf(path);
  const env = { ...withoutRepositoryVariables(parent), ...slotVariables(dir) };
  const { virtualenv } = prepared ?? {};
  const within = (from: string | undefined, to: string, place: string): string[] => {
    const real = from !== undefined && isAbsolute(place) && resolveInside(from, place);
    return real ? [join(to, relative(resolveInside(from, ".") ?? from, real))] : [];
  };
  // An environment in the checkout is also one that `setup` may make anew, and then that one comes first.
  const counterparts = (place: string): string[] => {
    const found = [...within(top, path, place), ...within(virtualenv, virtualenvOf({ dir }), place)];
    return found.length > 0 ? found : [place];
  };
  for (const name of SEARCH_PATHS)
    if (env[name]) env[name] = env[name].split(delimiter).flatMap(counterparts).join(delimiter);
  for (const name of PLACES) if (env[name]) env[name] = counterparts(env[name]).at(-1);
  // Cargo takes one checkout's build for another's if they share a folder.
  const target = cargoTargetOf(top, env);
  if (target) env.CARGO_TARGET_DIR = within(top, path, target)[0] ?? join(dir, "target");
  const built = [target && join(dir, "target"), isDirectory(virtualenvOf({ dir })) && virtualenvOf({ dir })];
  env.DWP_BUILD_DIRS = [join(dir, "cache"), ...built].filter(Boolean).join(delimiter);
  const redirect = pythonRedirectOf({ dir });
  if (isDirectory(redirect)) env.PYTHONPATH = [redirect, env.PYTHONPATH || []].flat().join(delimiter);
  return env;
}
