import { readFileSync } from "node:fs";
import { join } from "node:path";
import { simpleCommands } from "@dwp/wire/shell";
import { expect, test } from "vitest";
import { agentHome, REAL_CLIS } from "#kit/agent-clis.ts";
import { modelServer, type Turn } from "#kit/model-server.ts";
import { gitRepo, WORKSPACE } from "#kit/sandbox.ts";
import { atTerminal, HAS_TERMINAL } from "./terminal.ts";

const PLAN = `name: post urls
goal: Posts have slugs
scope: plan
suite: [node --test]
tasks:
  - id: slug
    title: Slugify a title
    description: Lowercase it, as @scope/slugs does.
    touches: [slug.js]
    check: node --test
`;
const FILES = {
  ".gitignore": "",
  "slug.js": "module.exports = (title) => title;\n",
  "slug.test.js":
    'require("node:test")("slug", () => require("node:assert").equal(require("./slug.js")("A"), "a"));\n',
};
const REPLY: Turn = { text: `Here is the plan.\n\n\`\`\`yaml\n${PLAN}\`\`\`\n` };
const at = (turns: Turn[], step: number) => turns[Math.min(step, turns.length - 1)];

test.runIf(HAS_TERMINAL)(
  "the README's start takes a newcomer with Codex from a goal to verified work",
  async () => {
    const [, start] = /^```sh\n(.*?)^```/ms.exec(readFileSync(join(WORKSPACE, "README.md"), "utf8"));
    const lines = simpleCommands(start.replace(/ +#.*/g, "")).map((words) => words.slice(1));
    expect(lines.map(([name]) => name).slice(0, 3)).toEqual(["plan", "approve", "run"]);

    const work = [
      { run: "echo 'module.exports = (title) => title.toLowerCase();' > slug.js" },
      { text: "Done." },
    ];
    const server = await modelServer(({ body, step }) => {
      if (body.includes("# Write a plan")) return REPLY;
      return body.includes("Your verdict") ? { text: "REVIEW: clean" } : at(work, step);
    });
    const { home, env } = agentHome(server);
    home.write({ ".gitconfig": "[user]\nname = Zoë\n" });
    const repo = gitRepo(FILES);
    const replies = [["codex"], ["y"], []];
    for (const [nth, args] of lines.slice(0, 3).entries()) {
      const { exitCode, stdout } = await atTerminal(repo, args, replies[nth], { env, extendEnv: false });
      expect(exitCode, stdout).toBe(0);
      expect(stdout).not.toContain("uncommitted");
    }
    expect(server.requests[0].body).toContain(lines[0][1]);
    expect(server.requests[1].body).toContain("Lowercase it, as @scope/slugs does.");
    expect(repo.git("show", "dwp/PLAN_001_post_urls/main:slug.js")).toContain("toLowerCase");
  },
);

test.each(REAL_CLIS)("%s plans with no set-up at all", async (kind) => {
  const server = await modelServer([REPLY]);
  const repo = gitRepo(FILES);
  const options = { env: agentHome(server).env, extendEnv: false };
  const { stdout, stderr } = await repo.dwp(["plan", "Add slugs", "--account", kind], options);
  expect(stdout, stderr).toMatch(new RegExp(`Wave 1 +T-slug.*1 turn of ${kind}, \\d+ tokens`, "s"));
  expect(repo.read("plan.yaml")).toContain(PLAN);
});
