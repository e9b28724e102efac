import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { previewPlan } from "@dwp/authoring/internal";
import { expect, test } from "vitest";
import { gitRepo, WORKSPACE } from "#kit/sandbox.ts";
import { optionsBelow } from "../src/shell/argv.ts";
import { isGroup } from "../src/shell/command.ts";
import { loadCatalog } from "./catalog.ts";
import { blocksIn, MANUAL } from "./manual.ts";

const CONFORMANCE = "docs/contributing/conformance.md";
const FENCED = /^ *```\w*\n(.*?)^ *```$/gms;
const FLAGS_OF_ANY_COMMAND = ["format", "json", "help", "version"];

const exists = (path: string) => existsSync(join(WORKSPACE, path));
const read = (path: string) => readFileSync(join(WORKSPACE, path), "utf8");
const filesIn = (dir: string) => readdirSync(join(WORKSPACE, dir)).map((name) => `${dir}/${name}`);
const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]);
const proseOf = (page: string) => read(page).replace(FENCED, "");

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "AGENTS.md",
  ...["docs", "docs/reference", "docs/contributing"].flatMap(filesIn),
  ...["packages", "apps"].flatMap(filesIn).map((dir) => `${dir}/README.md`),
].filter((path) => path.endsWith(".md") && exists(path));

/** `[label]: path` at the foot of a page. */
const definitionsOf = (page: string) =>
  new Map([...proseOf(page).matchAll(/^\[(.+)\]: (\S+)$/gm)].map(([, label, target]) => [label, target]));

/** A citation is `[label] "title"`, and more titles of the same file may follow it. */
function citationProblems(row: string, files: Map<string, string>): string[] {
  const citations = [...row.matchAll(/\[([\w/.-]+)\]((?: "[^"]+",?)+)/g)];
  if (citations.length === 0) return [`this row cites nothing as [label] "title": ${row}`];
  return citations.flatMap(([, label, titles]) => {
    const file = join(dirname(CONFORMANCE), files.get(label) ?? label);
    if (!exists(file)) return [`[${label}] leads to no file: give its path at the foot of the page`];
    return matches(titles, /"([^"]+)"/g)
      .filter((title) => !read(file).includes(`"${title}",`))
      .map((title) => `${file} has no test "${title}"`);
  });
}

test("every test that the conformance page cites exists", () => {
  const files = definitionsOf(CONFORMANCE);
  const tables = matches(read(CONFORMANCE), /\| Test +\|\n.*\n((?:\|.*\n)+)/g);
  const rows = tables.flatMap((table) => table.trim().split("\n"));
  expect(rows.length).toBeGreaterThan(100);
  expect(
    rows.flatMap((row) => citationProblems(row, files)),
    `In ${CONFORMANCE}, cite the new title or file, or another test that holds the rule`,
  ).toEqual([]);
});

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  matches(proseOf(page), /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test("every relative link and anchor resolves", () => {
  const broken = PAGES.flatMap((page) =>
    [...matches(proseOf(page).replace(/`[^`]*`/g, ""), /\]\(([^)\s]+)\)/g), ...definitionsOf(page).values()]
      .filter((link) => !/^[a-z]+:/.test(link))
      .filter((link) => {
        const [path, anchor] = link.split("#");
        const target = path === "" ? page : join(dirname(page), path);
        return !exists(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
      })
      .map((link) => `${page}: ${link}`),
  );
  expect(broken, "Point each link at the file or heading as it is now called").toEqual([]);
});

// Elsewhere in a transcript, `dwp` is a word of a sentence.
const BEFORE_COMMAND = /(?:^ ?|\$ |[|&(] ?|: |then )(?:\w+=\S+ )*/;
const AFTER_COMMAND = / -- | \\?\| | [#&>]|[;)]|, |$/;
const COMMAND = new RegExp(`${BEFORE_COMMAND.source}dwp (.*?)(?=${AFTER_COMMAND.source})`, "g");

/** The words of each `dwp` command in a page's code spans and code blocks. */
function commandLinesOf(page: string): string[][] {
  const spans = matches(proseOf(page), /`([^`]+)`/g);
  const blocks = matches(read(page), FENCED).flatMap((body) => body.replaceAll("\\\n", " ").split("\n"));
  return [...spans, ...blocks]
    .map((line) => line.replace(/"[^"]*"|'[^']*'/g, "TEXT").replace(/\s+/g, " "))
    .flatMap((line) => matches(line, COMMAND))
    .map((line) => line.split(" "));
}

/** What in a command line the CLI does not have. Placeholders, such as `VERB` or `…`, stand for anything. */
async function unknownIn(words: string[], catalog): Promise<string[]> {
  const names = words.filter(
    (word, at) => !word.startsWith("-") && !["--plan", "--format"].includes(words[at - 1]),
  );
  const isName = (word = "") => /^[a-z][a-z-]*$/.test(word);
  if (!isName(names[0]) || names[0] === "help") return [];
  let node = await catalog.find(({ name }) => name === names[0])?.load();
  for (let depth = 1; node; depth += 1) {
    if (!isGroup(node) || !isName(names[depth])) {
      const known = [...FLAGS_OF_ANY_COMMAND, ...Object.keys(optionsBelow(node))];
      return matches(words.join(" "), /(?<![\w-])--([a-z][\w-]*)/g)
        .filter((flag) => !known.includes(flag))
        .map((flag) => `--${flag}`);
    }
    node = node.verbs[names[depth]];
  }
  return ["that command"];
}

test("every command and flag that is shown exists", async () => {
  const shown = PAGES.flatMap((page) => commandLinesOf(page).map((words) => ({ page, words })));
  const catalog = await loadCatalog();
  const broken = [];
  for (const { page, words } of shown)
    for (const unknown of await unknownIn(words, catalog))
      broken.push(`${page}: dwp ${words.join(" ")}: dwp lacks ${unknown}`);
  expect(shown.length).toBeGreaterThan(100);
  expect(broken, "Write each as `dwp <command> --help` gives it").toEqual([]);
});

test("the manual stays under 60 KB", () => {
  expect(Buffer.byteLength(MANUAL.join("")), "Move what is only looked up to docs/reference").toBeLessThan(
    60_000,
  );
});

test("each piece of a plan in the manual is valid, once the required fields are added", async () => {
  const required = { name: "a sample", goal: "Be valid", tasks: "[{id: a, title: Do it, check: make}]" };
  const pieces = blocksIn("yaml").filter((block) => !/^jobs:/m.test(block));
  expect(pieces.length).toBeGreaterThan(5);
  const repo = gitRepo();
  for (const piece of pieces) {
    const missing = Object.entries(required).filter(([field]) => !new RegExp(`^${field}:`, "m").test(piece));
    const text = piece + missing.map(([field, value]) => `${field}: ${value}\n`).join("");
    await expect(previewPlan(text, repo.path("plan.yaml"), repo.root), piece).resolves.toBeDefined();
  }
});
