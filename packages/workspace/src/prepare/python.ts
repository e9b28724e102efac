/* An editable install points Python at the person's checkout, from whichever environment a check picks. */
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "@dwp/io";
import type { Workspace } from "../workspace.ts";

/** Python runs this at start-up, once its install has set up the search path and the finders. */
const REDIRECT = `
def _redirect():
    import importlib.machinery, importlib.util, os, sys

    def is_in(folder, path):
        return (path + "/").startswith(folder + "/")

    def moved(path):
        real, prefix = os.path.realpath(path), os.path.realpath(sys.base_prefix)
        is_installed = "-packages/" in real + "/" or (is_in(CHECKOUT, prefix) and is_in(prefix, real))
        if is_installed or is_in(WORKSPACE_FOLDER, real) or not is_in(CHECKOUT, real):
            return path
        return WORKSPACE + real[len(CHECKOUT):]

    class MovedFinder:
        def __init__(self, finder):
            self.finder = finder

        def __getattr__(self, name):
            return getattr(self.finder, name)

        def find_spec(self, name, path=None, target=None):
            spec = self.finder.find_spec(name, path, target)
            origin = spec and spec.origin
            if not origin or not origin.endswith(".py") or moved(origin) == origin:
                return spec
            return importlib.util.spec_from_file_location(name, moved(origin)) if os.path.exists(moved(origin)) else None

    sys.path[:] = [moved(path) if os.path.isabs(path) else path for path in sys.path]
    sys.meta_path[:] = [MovedFinder(one) if "editable" in getattr(one, "__module__", "") else one for one in sys.meta_path]

    # This file hides any other of its name.
    others = [path for path in sys.path if os.path.basename(path) != os.path.basename(os.path.dirname(__file__))]
    hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if hidden:
        hidden.loader.exec_module(importlib.util.module_from_spec(hidden))


import sys

if sys.version_info >= (3, 5):
    _redirect()
`;

/** The folder to put on `PYTHONPATH`. */
export function pythonRedirectOf({ dir }: Pick<Workspace, "dir">): string {
  return join(dir, "dwp-python");
}

export function writePythonRedirect({ dir, path, repository }: Workspace): void {
  const places = {
    CHECKOUT: realpathSync(repository.top),
    WORKSPACE: path,
    WORKSPACE_FOLDER: realpathSync(dir),
  };
  const constants = Object.entries(places).map(([name, place]) => `${name} = ${JSON.stringify(place)}`);
  writeAtomic(
    join(pythonRedirectOf({ dir }), "sitecustomize.py"),
    ["# coding: utf-8", ...constants, REDIRECT].join("\n"),
  );
}
