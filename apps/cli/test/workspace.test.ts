import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { exportedNames } from "#kit/exports.ts";
import { WORKSPACE } from "#kit/sandbox.ts";

const FLOORS = [
  ["wire"],
  ["io", "contract"],
  ["journal", "config", "workspace", "proof"],
  ["abilities", "resources", "succession"],
  ["ledger", "pool"],
  ["scheduler", "outcomes", "context", "handoff", "authoring", "delegation"],
  ["runner", "importers"],
  ["mail", "cluster", "planner"],
  ["swarm", "report"],
  ["agents", "landing"],
  ["cli"],
].map((names) => names.map((name) => `@dwp/${name}`));

const PURE = ["@dwp/wire", "@dwp/contract", "@dwp/resources"];
const IO_MODULE = /^(node:(?!crypto$)|@dwp\/io|execa)/;
const IO_GLOBAL = /\bprocess\.\w|\bfetch\(|\bDate\.now\(|\bnew Date\(\)|\bMath\.random\(|\bsetTimeout\(/g;
const IMPORT = /^(?:import |(?:import|export) [^;"`=(]*? from )"([^"]+)"|\bimport\(\s*"([^"]+)"\s*\)/gm;
const RECORDS_READ =
  /[\w)]\??\.records\b|\(\{ records\b|\brecords: \{|\["records"\]|\{[^{}]*\brecords\b[^{}]*\}(: Plan\b| = plan\b)/;
const TEMPLATE_LITERAL = /^[^`\n]*`[^`\n]*\n[^`]*`;$/gm;

const packages = ["packages", "apps"]
  .flatMap((group) => readdirSync(join(WORKSPACE, group)).map((name) => join(group, name)))
  .filter((dir) => existsSync(join(WORKSPACE, dir, "package.json")))
  .map((dir) => ({
    dir,
    manifest: JSON.parse(readFileSync(join(WORKSPACE, dir, "package.json"), "utf8")),
    sources: filesIn(join(dir, "src")),
    tests: filesIn(join(dir, "test")),
  }));
const manifests = new Map(packages.map(({ manifest }) => [manifest.name, manifest]));

function filesIn(dir) {
  if (!existsSync(join(WORKSPACE, dir))) return [];
  return readdirSync(join(WORKSPACE, dir), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => {
      const file = join(dir, name);
      const text = readFileSync(join(WORKSPACE, file), "utf8").replace(TEMPLATE_LITERAL, "");
      const imports = Array.from(text.matchAll(IMPORT), ([, fixed, dynamic]) => ({
        file,
        target: fixed ?? dynamic,
      }));
      return { file, text, imports };
    });
}

const floorOf = (name) => FLOORS.findIndex((floor) => floor.includes(name));
const packageOf = (target) => /^(@[^/]+\/)?[^/]+/.exec(target)[0];
const isOurs = (target) => target.startsWith("@dwp/");
const isLocal = (target) => target.startsWith(".");
const importsOf = (files) => files.flatMap(({ imports }) => imports);

/** The imports in all sources that break a rule. */
const offences = (breaksRule) =>
  packages.flatMap((owner) =>
    importsOf(owner.sources)
      .filter((found) => breaksRule(found, owner))
      .map(({ file, target }) => `${file} imports ${target}`),
  );

test("every package has a floor", () => {
  expect([...manifests.keys()].filter((name) => floorOf(name) < 0)).toEqual([]);
});

test("a package imports only from lower floors", () => {
  const climbs = ({ target }, { manifest }) =>
    isOurs(target) && floorOf(packageOf(target)) >= floorOf(manifest.name);
  expect(offences(climbs)).toEqual([]);
});

test("a package is reached only through its public entry points", () => {
  const isDeep = ({ file, target }, { dir }) => {
    if (isLocal(target)) return relative(dir, join(dirname(file), target)).startsWith("..");
    const name = packageOf(target);
    return isOurs(target) && !manifests.get(name)?.exports?.[`.${target.slice(name.length)}`];
  };
  expect(offences(isDeep)).toEqual([]);
});

test("no public name is also reached through an internal entry point", () => {
  const twice = packages.flatMap(({ dir, manifest }) => {
    const namesOf = (isInternal) =>
      Object.entries(manifest.exports ?? {})
        .filter(([subpath, to]) => to["dwp-source"] && subpath.startsWith("./internal") === isInternal)
        .flatMap(([, to]) => exportedNames(readFileSync(join(WORKSPACE, dir, to["dwp-source"]), "utf8")));
    const open = namesOf(false);
    return namesOf(true)
      .filter((name) => open.includes(name))
      .map((name) => `${manifest.name} ${name}`);
  });
  expect(twice).toEqual([]);
});

test("a package declares what it imports", () => {
  // The CLI ships as one bundle, so all that it needs is needed at build time only.
  const isUndeclared = ({ target }, { manifest }) => {
    const declared = manifest.bin ? manifest.devDependencies : manifest.dependencies;
    const isDeclared = declared?.[packageOf(target)] ?? declared?.[`@types/${target}`];
    return !isLocal(target) && !target.startsWith("node:") && !isDeclared;
  };
  expect(offences(isUndeclared)).toEqual([]);
});

test("a package uses each workspace package that it declares, and takes none from a registry", () => {
  const faults = packages.flatMap(({ manifest, sources, tests }) => {
    const faultsIn = (declared = {}, files = []) => {
      const used = new Set(importsOf(files).map(({ target }) => packageOf(target)));
      return Object.entries(declared)
        .filter(([name, range]) => isOurs(name) && (!used.has(name) || range !== "workspace:*"))
        .map(([name, range]) => `${manifest.name} declares ${name}@${range}`);
    };
    return [
      ...faultsIn(manifest.dependencies, sources),
      ...faultsIn(manifest.devDependencies, [...sources, ...tests]),
    ];
  });
  expect(faults).toEqual([]);
});

test("no packages depend on each other in a cycle, even for their tests", () => {
  const edges = packages.map(({ manifest }) => [
    manifest.name,
    Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }),
  ]);
  expect(cyclesIn(new Map(edges))).toEqual([]);
});

test("no files or folders import each other in a cycle, even for a type", () => {
  const edges = new Map();
  for (const { file, target } of importsOf(packages.flatMap(({ sources }) => sources))) {
    if (!isLocal(target)) continue;
    // An import joins the two siblings, files or folders, at which its paths part.
    const [from, to] = [file.split("/"), join(dirname(file), target).split("/")];
    const depth = from.findIndex((name, index) => name !== to[index]) + 1;
    const [importer, imported] = [from, to].map((path) => path.slice(0, depth).join("/"));
    edges.set(importer, [...new Set(edges.get(importer)).add(imported)]);
  }
  expect(cyclesIn(edges)).toEqual([]);
});

test("only the ledger reads a plan's records", () => {
  const readers = packages
    .filter(({ manifest }) => manifest.name !== "@dwp/ledger")
    .flatMap(({ sources }) => sources)
    .filter(({ text }) => RECORDS_READ.test(text));
  expect(readers.map(({ file }) => file)).toEqual([]);
});

test("an addon that records delegations installs nothing that runs an agent", () => {
  const installed = new Set(["@dwp/delegation"]);
  for (const name of installed)
    for (const needed of Object.keys(manifests.get(name).dependencies ?? {}).filter(isOurs))
      installed.add(needed);
  const heavy = ["@dwp/runner", "@dwp/pool", "@dwp/context", "@dwp/workspace"];
  expect(heavy.filter((name) => installed.has(name))).toEqual([]);
});

test("a pure package touches no file, process, network or clock", () => {
  const imports = offences(
    ({ target }, { manifest }) => PURE.includes(manifest.name) && IO_MODULE.test(target),
  );
  const globals = packages
    .filter(({ manifest }) => PURE.includes(manifest.name))
    .flatMap(({ sources }) => sources)
    .flatMap(({ file, text }) => Array.from(text.matchAll(IO_GLOBAL), ([use]) => `${file} uses ${use}`));
  expect([...imports, ...globals]).toEqual([]);
});

function cyclesIn(edges) {
  const cleared = new Set();
  const visit = (node, trail) => {
    if (trail.includes(node)) return [[...trail.slice(trail.indexOf(node)), node].join(" -> ")];
    if (cleared.has(node)) return [];
    const cycles = (edges.get(node) ?? []).flatMap((next) => visit(next, [...trail, node]));
    cleared.add(node);
    return cycles;
  };
  return [...edges.keys()].flatMap((node) => visit(node, []));
}
