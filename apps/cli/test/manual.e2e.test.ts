/* One reader types every command in the manual's shell blocks, and sees what its text blocks show. */
import { chmodSync } from "node:fs";
import { dirname } from "node:path";
import { shellWord } from "@dwp/wire/shell";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { CLI, gitRepo, Sandbox, scratchDir, until } from "#kit/sandbox.ts";
import { blocksIn } from "./manual.ts";

const linesOf = (text: string) => text.trimEnd().split("\n");
const COMMANDS = new Set(blocksIn("sh").flatMap((block) => linesOf(block.replace(/ +#.*/g, ""))));
const PLAN = blocksIn("yaml").find((block) => block.startsWith("name: post urls"));
const [, LAST_STEP_OF_WORKFLOW] = /run: \|\n(.*)/s.exec(
  blocksIn("yaml").find((block) => block.includes("on: pull_request")),
);
const ONE_MORE_TASK = `  - id: find
    title: Find a post by its slug
    after: [unique]
    touches: [src/find.js]
    tests: [test/find.test.js]
    check: node --test test/find.test.js
`;

const AGENT = `#!/bin/sh
brief=$(cat)
write() {
  mkdir -p src test
  echo "exports.$2 = () => 'ok';" >> "src/$1.js"
  name=\${DWP_TASK#T-}
  echo "require('node:test')('$2', () => require('node:assert').equal(require('../src/$1.js').$2(), 'ok'));" >> "test/$name.test.js"
}
case $DWP_ROLE:$DWP_PANE:$brief in
planner:*"also find"*) cat "$HOME/edited.yaml";;
planner:*) cat "$HOME/first.yaml";;
reviewer:*) echo "REVIEW: clean";;
*:T-slug.*"Drop accents"*) write slug dropAccents;;
*:T-slug.*) write slug slugify;;
*:T-unique.1:*) dwp escalate --class C3 --question "Should the old URLs redirect?";;
*:T-unique.2:*) echo "Reading the store"; exec sleep 600;;
*:T-unique.*"without regard to case"*) write store addPost;;
*:T-find.*) write find findPost;;
esac
`;

/** Somebody with `dwp` and a scripted agent on their `PATH`, in a small repository. */
function reader() {
  const home = new Sandbox(scratchDir()).write({
    ".gitconfig": "[user]\nname = Zoë\n",
    "bin/dwp": `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(CLI)} "$@"\n`,
    "bin/my-agent": AGENT,
    "first.yaml": PLAN,
    "edited.yaml": PLAN + ONE_MORE_TASK,
  });
  for (const program of ["bin/dwp", "bin/my-agent"]) chmodSync(home.path(program), 0o755);
  const repo = gitRepo({ ".gitignore": "", "src/store.js": "exports.posts = [];\n" });
  const env = { HOME: home.root, PATH: `${home.path("bin")}:${dirname(process.execPath)}:/usr/bin:/bin` };
  const shell = (line: string, cwd = repo.root, more = {}) =>
    execa("bash", ["-eo", "pipefail", "-c", line], {
      cwd,
      env: { ...env, ...more },
      stdin: "ignore",
      all: true,
      reject: false,
    });

  const untyped = new Set(COMMANDS);
  const seen: string[] = [];
  /** Starts the manual's command that is, or else begins with, these words. */
  const begin = (words: string) => {
    const line = COMMANDS.has(words) ? words : [...COMMANDS].find((one) => one.startsWith(words));
    expect(line, `The manual no longer shows: ${words}`).toBeDefined();
    untyped.delete(line);
    return shell(line);
  };
  const type = async (words: string, exitCode = 0) => {
    const result = await begin(words);
    seen.push(...linesOf(result.all));
    expect(result.exitCode, `${words}\n${result.all}`).toBe(exitCode);
    return result.all;
  };
  /** Starts a command that goes on, and waits until it has printed this. */
  const watch = async (words: string, pattern: RegExp) => {
    const process = begin(words);
    onTestFinished(() => void process.kill());
    let output = "";
    process.stdout.on("data", (chunk) => {
      output += chunk;
    });
    const [match] = await until(() => pattern.exec(output));
    return { process, match };
  };
  return { repo, shell, type, watch, untyped, seen };
}

/** Commit ids, times and temporary folders differ from run to run. */
const steady = (line: string) => line.replace(/\b[0-9a-f]{12}\b|\d+|\S*\/.*(?=\/\.dwp\/)/g, "#");

test("the manual's commands take a sentence to a landed branch", { timeout: 400_000 }, async () => {
  const { repo, shell, type, watch, untyped, seen } = reader();
  repo.git("branch", "before");
  await type("dwp pool add --global mine");
  await shell("dwp pool add --global second --kind command --role reviewer -- my-agent");

  await type('dwp plan "Give');
  await type("dwp approve");
  await type('dwp plan "also');
  expect(await type("mv plan.proposed.yaml")).toContain("T-find");

  await type("dwp run --dry-run");
  await type("dwp run", 6);
  await type("dwp status");
  expect(await type("dwp answer")).toContain("Should the old URLs redirect?");
  await type("dwp answer unique");

  onTestFinished(async () => void (await shell("dwp stop --now")));
  await type("dwp run --detach");
  await until(() =>
    repo.has(".dwp/plans/PLAN_001_post_urls/analysis_results/delegations/T-unique.2/agent.log"),
  );
  const following = await watch("dwp show unique --follow", /Reading the store/);
  const ui = await watch("dwp ui", /http:\S+/);
  expect(await (await fetch(ui.match)).text()).toContain("Give each post a slug of its own");
  ui.process.kill();
  await type("dwp tell unique");
  await type("dwp stop");
  await type("dwp stop unique --now");
  expect((await following.process).exitCode).toBe(0);
  await until(async () => (await shell("dwp lead show")).stdout.includes("released"));
  await type("dwp redo unique");
  await type("dwp run");
  expect(await type("dwp show unique")).toContain("Old links may break");

  await type("dwp report");
  expect(await type("dwp show slug --diff")).toContain("+exports.slugify");
  await type("dwp redo slug");
  expect(await type("dwp run"), "The tasks after it are only checked again").not.toContain("sent back");
  await type("dwp verify --rerun");
  await type("dwp land --dry-run");
  await type("dwp land");
  expect(repo.git("show", "main:src/slug.js")).toContain("dropAccents");

  await type("dwp ledger export");
  await type("git add records");
  const clone = new Sandbox(scratchDir());
  clone.git("clone", "-q", repo.root, ".");
  const verifyPullRequest = () => shell(LAST_STEP_OF_WORKFLOW, clone.root, { GITHUB_BASE_REF: "before" });
  expect(await verifyPullRequest()).toMatchObject({ exitCode: 0, all: expect.stringContaining("is sound") });
  clone.write({ "src/find.js": "" });
  expect(await verifyPullRequest()).toMatchObject({ failed: true, all: expect.stringContaining("AC-find") });
  await type("dwp plans close");
  await type("dwp plans clean");

  repo.write({ "tasks.md": "# Post tags\n\n- [ ] Add tags\n" });
  await type("dwp new tasks.md");
  await type("dwp approve");
  await type("dwp next");
  await type("dwp start");
  repo.write({ "src/tags.js": "exports.tags = [];\n" });
  await type("dwp done");
  await type("dwp init --agent claude");
  await type("dwp doctor");

  for (const name of ["claude", "work", "codex"]) await type(`dwp pool add --global ${name}`);
  expect(await type("dwp pool list --global")).toMatch(/claude.*work.*codex/s);

  expect([...untyped], "Type each new command of the manual in this story").toEqual([]);
  expect(seen.map(steady)).toEqual(expect.arrayContaining(blocksIn("text").flatMap(linesOf).map(steady)));
});
