import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { validate } from "@dwp/wire/schema";
import { describe, expect, test } from "vitest";
import { describePublished, PUBLISHED } from "#kit/published.ts";
import { Sandbox } from "#kit/sandbox.ts";
import { enabledAddons, readConfig, repositoryOfPlan } from "../src/index.ts";
import { configSchema } from "../src/v1.ts";

const REPO = ".dwp/config.json";
const USER = "~/.dwp/config.json";
const on = { enabled: true };

function machine(files: { repo?: unknown; user?: unknown }) {
  const box = new Sandbox();
  for (const [folder, content] of Object.entries(files)) {
    box.write({ [`${folder}/${REPO}`]: typeof content === "string" ? content : JSON.stringify(content) });
  }
  return { box, read: () => readConfig({ repository: box.path("repo"), home: box.path("user") }) };
}

const configOf = (files: { repo?: unknown; user?: unknown }) => machine(files).read();
const warningsOf = (files: { repo?: unknown; user?: unknown }) =>
  configOf(files).warnings.map((it) => it.message);

describe("precedence", () => {
  test("with no file, nothing is enabled and nothing warns", () => {
    const config = configOf({});
    expect(enabledAddons(config)).toEqual([]);
    expect(config).toMatchObject({ benchmark: { enabled: false, learnings: false }, host: {}, warnings: [] });
  });

  test("the first file that names an addon decides it, even with a malformed entry", () => {
    const { addons } = configOf({
      repo: { addons: { vim: { enabled: false }, herdr: { enabled: "yes" } } },
      user: { addons: { vim: on, herdr: on, direct: { ...on, version: "v1.0.0", note: "mine" } } },
    });
    expect(addons.vim).toEqual({ enabled: false, version: null, source: REPO });
    expect(addons.herdr).toEqual({ enabled: false, version: null, source: REPO });
    expect(addons.direct).toEqual({ enabled: true, version: "v1.0.0", note: "mine", source: USER });
  });

  test("the user decides each host ability, and an invalid value falls through", () => {
    const { host } = configOf({
      repo: { host: { subagents: true, telemetry: true } },
      user: { host: { subagents: false, telemetry: "no" } },
    });
    expect(host).toEqual({
      subagents: { value: false, source: USER },
      telemetry: { value: true, source: REPO },
    });
  });

  test.each([
    [null, false, false, 1],
    [{ learnings: true }, false, false, 1],
    [{ enabled: false, learnings: true }, false, false, 0],
    [{ enabled: true, learnings: null }, true, false, 0],
    [{ enabled: true, learnings: 1 }, true, false, 1],
    [{ enabled: true, learnings: true }, true, true, 0],
  ])("the repository's benchmark %j decides both flags", (benchmark, enabled, learnings, warnings) => {
    const config = configOf({ repo: { benchmark }, user: { benchmark: { enabled: true, learnings: true } } });
    expect(config.benchmark).toEqual({ enabled, learnings });
    expect(config.warnings.map(({ message }) => message.includes(REPO))).toEqual(Array(warnings).fill(true));
  });
});

describe("warnings", () => {
  test.each([
    ["{", /^addons: \/.*config\.json unreadable \(it is not valid JSON/],
    ["[]", /^addons: \/.*config\.json is not a JSON object/],
  ])("the unusable file %s warns once, and the other still applies", (repo, warning) => {
    const config = configOf({ repo, user: { addons: { vim: on } } });
    expect(config.warnings).toEqual([{ about: "file", message: expect.stringMatching(warning) }]);
    expect(enabledAddons(config)).toEqual(["vim"]);
  });

  test("a folder or a dangling link in the file's place is not silent", () => {
    const { box, read } = machine({});
    mkdirSync(box.path("repo", REPO), { recursive: true });
    mkdirSync(box.path("user/.dwp"), { recursive: true });
    symlinkSync("gone", box.path("user", REPO));
    expect(read().warnings.map(({ message }) => /\((.*)\)/.exec(message)?.[1])).toEqual([
      "it is a directory",
      "it does not exist",
    ]);
  });

  test("a malformed entry warns even where the repository hides it", () => {
    expect(warningsOf({ repo: { addons: { vim: on } }, user: { addons: { vim: {} } } })).toEqual([
      `addons: ${USER} key 'vim' "enabled" is missing; not enabled`,
    ]);
  });

  test.each([
    [true, "is not an object"],
    [{ z: 1, a: 1 }, "unknown fields (a, z)"],
    [{ enabled: 1 }, '"enabled" is not a boolean'],
    [{ ...on, version: "1.0.0" }, '"version" is not a tag'],
    [{ ...on, note: "a\nb" }, '"note" is not a one-line string'],
    [{ ...on, note: "x".repeat(201) }, '"note" is not a one-line string'],
  ])("a bad entry is named with its first problem (%#)", (vim, problem) => {
    expect(warningsOf({ repo: { addons: { vim } } })).toEqual([expect.stringContaining(problem)]);
  });

  test("they come as benchmark, keys, entries, host", () => {
    const repo = { host: { flying: true }, addons: { vim: 1, emacs: on }, benchmark: 1, decisions: {} };
    expect(warningsOf({ repo, user: { addons: [], host: 1 } })).toEqual([
      `benchmark: ${REPO} "benchmark" is not an object; benchmark disabled`,
      `addons: ${REPO} key 'emacs' is not an addon this pack ships; ignored`,
      `addons: ${USER} "addons" is not an object; ignored`,
      `addons: ${REPO} key 'vim' is not an object; not enabled`,
      `host: ${USER} "host" is not an object; ignored`,
      `host: ${REPO} capability 'flying' is not in the closed set; ignored`,
    ]);
  });

  test("in the home folder the one file warns once", () => {
    const { box } = machine({ user: "{" });
    expect(readConfig({ repository: box.path("user"), home: box.path("user") }).warnings).toHaveLength(1);
  });
});

test("a BOM and CRLF change nothing", () => {
  const plain = JSON.stringify({ addons: { vim: on } }, null, 2);
  expect(configOf({ repo: `\ufeff${plain.replaceAll("\n", "\r\n")}` })).toEqual(configOf({ repo: plain }));
});

test.each([
  ["/r/.dwp/plans/PLAN_a", "/r"],
  ["/r/.dwp/plans/PLAN_a/sub/.dwp/plans/PLAN_b/README.md", "/r/.dwp/plans/PLAN_a/sub"],
  ["/r/.dwp/plans", undefined],
  ["/r/PLAN_a", undefined],
])("the repository of %s is %s", (plan, repository) => {
  expect(repositoryOfPlan(plan)).toBe(repository);
});

describePublished("the published config files", () => {
  test("are valid and read without a warning", () => {
    const folder = join(PUBLISHED, "fixtures/v7/config");
    const texts = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
    expect(texts.map((text) => validate(configSchema, JSON.parse(text)).ok)).toEqual([true, true, true]);
    expect(texts.flatMap((repo) => warningsOf({ repo }))).toEqual([]);
  });
});
