/*
 * dist/dwp.cjs         the entry point: a loader that picks a program and adds V8's code cache
 * dist/program.cjs     dwp with every command
 * dist/commands/*.cjs  dwp with one command alone: even code that never runs costs time to load
 * dist/vendor/*.cjs    big libraries that few commands use
 * dist/ui.js           the script of `dwp ui`, for the browser
 * dist/bin/dwp         what checks and agents find on their PATH
 */
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";
import { licensesOf } from "./licenses.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const BUILT_ALONE = ["status", "next", "ledger", "hook"];
const VENDORED = /^(yaml|mdast-util-from-markdown|ajv|ajv-formats|@modelcontextprotocol\/sdk)(?:\/|$)/;
const LAUNCHER = '#!/bin/sh\nexec node "$(dirname "$0")/../dwp.cjs" "$@"\n';

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  conditions: ["dwp-source"],
  logLevel: "warning",
  metafile: true,
};
const compact = { ...common, minifyWhitespace: true, minifySyntax: true, lineLimit: 200 };

const stampedBuildKey = await buildKeyStamp();

/** By vendor file: the modules that the program imports from it, and from where. */
const vendors = new Map();

const programs = await Promise.all([
  // Its names stay, so that a bug's stack trace can be read.
  buildProgram("dist/program.cjs"),
  ...BUILT_ALONE.map((name) =>
    buildProgram(`dist/commands/${name}.cjs`, {
      minifyIdentifiers: true,
      plugins: [onlyCommand(name), lazyBuiltins()],
    }).then(keepAscii),
  ),
]);
const others = await Promise.all([
  ...Array.from(vendors, ([file, { modules, resolveDir }]) => {
    const contents = Array.from(modules, (name) => `export * from "${name}";`)
      .sort()
      .join("\n");
    return build({ ...common, minify: true, stdin: { contents, resolveDir }, outfile: `dist/${file}` });
  }),
  build({
    ...common,
    entryPoints: ["../../packages/report/browser/page.ts"],
    outfile: "dist/ui.js",
    ...{ platform: "browser", target: "es2022", format: "esm", minify: true },
  }),
  build({
    ...common,
    entryPoints: ["src/loader/index.ts"],
    outfile: "dist/dwp.cjs",
    banner: { js: "#!/usr/bin/env node" },
  }),
]);

const inputs = [...programs, ...others].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(root, "dist/THIRD-PARTY-LICENSES.txt"), licensesOf(inputs, root));
mkdirSync(join(root, "dist/bin"), { recursive: true });
writeFileSync(join(root, "dist/bin/dwp"), LAUNCHER, { mode: 0o755 });
chmodSync(join(root, "dist/dwp.cjs"), 0o755);

function buildProgram(outfile, { plugins = [], minifyIdentifiers = false } = {}) {
  return build({
    ...compact,
    minifyIdentifiers,
    entryPoints: ["src/main.ts"],
    outfile,
    // The loader runs it as a script, which has no `require` or `import()` of its own.
    banner: { js: '(function (require, loadersImport) {"use strict";' },
    footer: { js: "})" },
    supported: { "dynamic-import": false },
    plugins: [...plugins, stampedBuildKey, importThroughLoader(), resolver(VENDORED, setAside)],
  });
}

/** Leaves out the catalog's other commands, and `@dwp/outcomes`. The loader sends no line here that would load them. */
function onlyCommand(name) {
  return resolver(/^\.\/commands\/|^@dwp\/outcomes/, ({ path }) =>
    path.split(/[/.]/).includes(name) ? undefined : { external: true },
  );
}

/** Asks the journal's build-key module for the key now, and bundles that constant in its place. */
async function buildKeyStamp() {
  const source = new URL("../../../packages/journal/src/build-key.ts", import.meta.url);
  const define = { "import.meta.url": JSON.stringify(source.href) };
  const { code } = await transform(readFileSync(source, "utf8"), { loader: "ts", define });
  const { buildKey } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const contents = `export const buildKey = () => "${buildKey()}";`;
  const filter = /journal[\\/]src[\\/]build-key\.ts$/;
  return { name: "build-key", setup: (plugin) => plugin.onLoad({ filter }, () => ({ contents })) };
}

function importThroughLoader() {
  const filter = /succession[\\/]src[\\/]addons[\\/]import-module\.ts$/;
  const contents = "export const importModule = loadersImport;";
  return { name: "import-module", setup: (plugin) => plugin.onLoad({ filter }, () => ({ contents })) };
}

function lazyBuiltins() {
  return resolver(/^node:(child_process|worker_threads)$/, ({ path }) => ({
    path: join(root, `scripts/lazy-${path.slice("node:".length).replace("_", "-")}.js`),
  }));
}

/** esbuild leaves other characters only in regular expressions. One is enough to make V8 decode the whole text slowly. */
function keepAscii(result) {
  const path = join(root, Object.keys(result.metafile.outputs)[0]);
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(path, readFileSync(path, "utf8").replace(/[\u0080-\uffff]/g, escaped));
  return result;
}

function resolver(filter, resolve) {
  return { name: filter.source, setup: (plugin) => plugin.onResolve({ filter }, resolve) };
}

function setAside({ path, resolveDir }) {
  const file = `vendor/${VENDORED.exec(path)[1].replace("@", "").replace("/", "-")}.cjs`;
  if (!vendors.has(file)) vendors.set(file, { modules: new Set(), resolveDir });
  vendors.get(file).modules.add(path);
  return { path: `./${file}`, external: true };
}
