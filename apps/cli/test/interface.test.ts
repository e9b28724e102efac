/* What programs can rely on. After adding to it, record that with: pnpm vitest run interface -u */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportedNames } from "#kit/exports.ts";
import { WORKSPACE } from "#kit/sandbox.ts";
import { loadVerbs } from "./catalog.ts";

const PACKAGES = readdirSync(join(WORKSPACE, "packages"));
const read = (...path) => readFileSync(join(WORKSPACE, ...path), "utf8");

test("every export that a release has had is still there, and a new one is on record", async () => {
  await expectOnlyAdditions("exports.txt", PACKAGES.flatMap(exportLines));
});

test("every command and flag that a release has had is still there, and a new one is on record", async () => {
  await expectOnlyAdditions("commands.txt", (await loadVerbs()).flatMap(commandLines));
});

test("the docs import nothing but what is on record", () => {
  const pages = [
    ...readdirSync(join(WORKSPACE, "docs"), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".md"))
      .map((page) => read("docs", page)),
    ...PACKAGES.map((folder) => read("packages", folder, "README.md")),
  ];
  const shown = [...pages.join("\n").matchAll(/^import \{(.*)\} from "(@dwp.*?)"/gm)].flatMap(
    ([, names, entry]) => names.split(",").map((name) => `${entry} ${name.trim()}`),
  );
  expect(shown.length).toBeGreaterThan(PACKAGES.length);
  expect(PACKAGES.flatMap(exportLines)).toEqual(expect.arrayContaining(shown));
});

/** Losses fail before the snapshot is reached, so `-u` cannot record one. */
async function expectOnlyAdditions(name, lines) {
  const path = join(WORKSPACE, "test-fixtures/data/interface", name);
  const recorded = existsSync(path) ? readFileSync(path, "utf8").trim().split("\n") : [];
  // A flag that was required may become optional: whoever passes it is served as before.
  // So is whoever passes one of a flag's choices, once it takes any value.
  const relaxed = recorded.filter(
    (line) =>
      lines.includes(line.replace(/ \(required\)$/, "")) ||
      lines.includes(line.replace(/( --\S+) \S+$/, "$1 VALUE")),
  );
  const held = [...new Set([...lines, ...relaxed])];
  expect(recorded.filter((line) => !held.includes(line))).toEqual([]);
  await expect(`${held.toSorted().join("\n")}\n`).toMatchFileSnapshot(path);
}

function exportLines(folder) {
  const { name, exports } = JSON.parse(read("packages", folder, "package.json"));
  return Object.entries(exports)
    .filter(([subpath]) => !subpath.startsWith("./internal"))
    .flatMap(([subpath, target]) => {
      const entry = name + subpath.slice(1);
      const source = target["dwp-source"];
      return source ? exportedNames(read("packages", folder, source)).map((one) => `${entry} ${one}`) : entry;
    });
}

function commandLines({ path, args, options, exitCodes }) {
  return [
    path,
    ...Object.keys(args).map((arg) => `${path} ${arg}`),
    ...Object.entries(options).flatMap(([name, { value, choices, required }]) =>
      (choices ?? [value && "VALUE"]).map((word) =>
        [path, `--${name}`, word, required && "(required)"].filter(Boolean).join(" "),
      ),
    ),
    ...Object.entries(exitCodes).map(([cause, code]) => `${path} exits ${code} on ${cause}`),
  ];
}
