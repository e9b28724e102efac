import { chmodSync, cpSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { CLI, gitRepo, Sandbox } from "#kit/sandbox.ts";

const ALL = ["--agent", "claude", "--agent", "codex", "--agent", "gemini"];

const THEIRS = {
  ".gitignore": "node_modules\r\ndist",
  ".claude/settings.json": `\ufeff{\r\n    "permissions": { "allow": ["Bash(ls *)"], "deny": [] },\r\n    "statusLine": { "type": "command", "command": "my-line" },\r\n    "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }] }\r\n}\r\n`,
  ".mcp.json": "{}",
  ".codex/config.toml": '# my model\nmodel = "o3"\n\n[mcp_servers.docs]\ncommand = "docs" # local',
  ".gemini/settings.json": '{\n\t// my theme\n\t"ui": { "theme": "Dracula" } /* for now */\n}\n',
};

/** Every file and folder outside .git, with its bytes. */
const contentsOf = (repo) =>
  Object.fromEntries(
    readdirSync(repo.root, { recursive: true })
      .filter((path) => !/^\.git(\/|$)/.test(path))
      .map((path) => [
        path,
        lstatSync(repo.path(path)).isFile() ? readFileSync(repo.path(path), "hex") : null,
      ]),
  );

test("init writes the config and the two ignore lines, and enables an addon only when asked", async () => {
  const repo = new Sandbox();
  const { stdout } = await repo.dwp(["init"]);
  expect(stdout).toMatch(/^created +\.gitignore .*\ncreated +\.dwp\/config\.json .*\nNext: dwp new$/);
  expect(repo.read(".gitignore")).toBe(".dwp/*\n!.dwp/config.json\n");
  expect(JSON.parse(repo.read(".dwp/config.json")).addons).toEqual({});

  await repo.dwp(["init", "--enable", "direct"]);
  expect(JSON.parse(repo.read(".dwp/config.json")).addons).toEqual({ direct: { enabled: true } });
  await repo.dwp(["init", "--remove"]);
  expect(repo.read(".dwp/config.json")).toContain("direct");
});

test("init keeps a config that it cannot read, and says so", async () => {
  const repo = new Sandbox().write({ ".dwp/config.json": "{,}" });
  expect((await repo.dwp(["init"])).stderr).toMatch(/config\.json unreadable.*line 1/);
  expect(repo.read(".dwp/config.json")).toBe("{,}");
});

test("init merges into files as people save them, twice over, and --remove gives back the same bytes", async () => {
  const repo = gitRepo(THEIRS);
  const before = contentsOf(repo);
  const { notes } = await repo.json(["init", ...ALL]);

  const claude = repo.read(".claude/settings.json");
  expect(claude).toMatch(/^\ufeff/);
  expect(claude).not.toMatch(/[^\r]\n/);
  const { permissions, statusLine, hooks } = JSON.parse(claude.slice(1));
  expect(permissions).toEqual({
    allow: ["Bash(ls *)"],
    deny: expect.arrayContaining(["Bash(dwp approve *)"]),
  });
  expect(statusLine.command).toBe("my-line");
  expect(notes).toContainEqual(expect.stringContaining("Your status line was kept"));
  expect(hooks.Stop.map((group) => group.hooks[0].command)).toEqual([
    "say done",
    expect.stringMatching(/hook stop/),
  ]);
  expect(repo.read(".gemini/settings.json")).toContain(
    '// my theme\n\t"ui": { "theme": "Dracula" }, /* for now */\n',
  );
  expect(repo.read(".codex/config.toml")).toContain(`${THEIRS[".codex/config.toml"]}\n`);
  expect(repo.read(".gitignore")).toBe("node_modules\r\ndist\r\n.dwp/*\r\n!.dwp/config.json\r\n");

  const once = contentsOf(repo);
  const again = await repo.json(["init", ...ALL]);
  expect(new Set(again.files.map(({ change }) => change))).toEqual(new Set(["unchanged"]));
  expect(contentsOf(repo)).toEqual(once);

  await repo.dwp(["init", "--remove"]);
  expect(contentsOf(repo)).toEqual(before);
});

test("--remove keeps later edits, other agents, and the ignore rule while there are plans", async () => {
  const repo = gitRepo({ ".gitignore": "" });
  await repo.dwp(["init", ...ALL]);
  await approvedPlan({}, repo);
  const settings = JSON.parse(repo.read(".claude/settings.json"));
  settings.hooks.Stop[0].hooks.push({ type: "command", command: "say done" });
  repo.write({ ".claude/settings.json": JSON.stringify({ ...settings, model: "opus" }) });

  await repo.dwp(["init", "--remove", "--agent", "claude", "--agent", "gemini"]);
  expect(JSON.parse(repo.read(".claude/settings.json"))).toEqual({
    hooks: { Stop: [{ hooks: [{ type: "command", command: "say done" }] }] },
    model: "opus",
  });
  expect([".mcp.json", ".agents/skills/dwp", ".dwp/config.json"].map((path) => repo.has(path))).toEqual([
    false,
    true,
    true,
  ]);

  await repo.dwp(["init", "--remove"]);
  expect(repo.git("status", "--porcelain", "-uall").split("\n")).toEqual([
    "M .gitignore",
    "?? .claude/settings.json",
  ]);
});

test("in a clone that has no record of the originals, --remove still takes out each agent's part", async () => {
  const repo = gitRepo({
    ".codex/config.toml": 'model = "o3"\n',
    ".gemini/settings.json": THEIRS[".gemini/settings.json"],
  });
  await repo.dwp(["init", ...ALL]);
  rmSync(repo.path(".dwp"), { recursive: true });
  await repo.dwp(["init", "--remove"]);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("one file that cannot be read stops init before it writes any", async () => {
  const repo = gitRepo({ ".gemini/settings.json": '{\n  "ui": oops\n}' });
  const before = contentsOf(repo);
  const { exitCode, stderr } = await repo.dwp(["init", ...ALL]);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/^ERROR: \.gemini\/settings\.json is not valid JSON \(.* at line 2, column 9\)/);
  expect(contentsOf(repo)).toEqual(before);
});

test("a linked settings file stays a link, and one that leads out of the repository is refused", async () => {
  const repo = gitRepo({ "shared.json": "{}\n", ".claude/notes.md": "" });
  symlinkSync("shared.json", repo.path(".mcp.json"));
  await repo.dwp(["init", "--agent", "claude"]);
  expect(repo.read("shared.json")).toContain("mcpServers");

  const outside = new Sandbox();
  symlinkSync(outside.root, repo.path(".codex"));
  expect((await repo.dwp(["init", "--agent", "codex"])).stderr).toContain("leads out of the repository");
  expect(contentsOf(outside)).toEqual({});
});

test("the hooks run from an awkward path, and become plain dwp once that is on PATH", async () => {
  const { repo } = await approvedPlan();
  const tools = new Sandbox();
  cpSync(dirname(CLI), tools.path("dist"), { recursive: true });
  const script = tools.path("dist/dwp.cjs");
  const run = (program, args, options = {}) => execa(program, args, { cwd: repo.root, ...options });
  const startHooks = () =>
    JSON.parse(repo.read(".claude/settings.json")).hooks.SessionStart.map(({ hooks }) => hooks[0].command);

  // As GNU binutils' dwp does, this one holds the name.
  tools.write({ "other/.keep": "", "bin/.keep": "" });
  symlinkSync("/bin/echo", tools.path("other/dwp"));
  const path = (folder) => ({ env: { PATH: `${tools.path(folder)}:${process.env.PATH}` } });
  await run("node", [script, "init", "--agent", "claude"], path("other"));
  expect((await run("sh", ["-c", startHooks()[0]], { input: "{}" })).stdout).toContain("dwp start T-a");
  expect(JSON.parse(repo.read(".mcp.json")).mcpServers.dwp).toEqual({
    command: "node",
    args: [script, "mcp"],
  });

  chmodSync(script, 0o755);
  symlinkSync(script, tools.path("bin/dwp"));
  await run("node", [script, "init", "--agent", "claude"], path("bin"));
  expect(startHooks()).toEqual(["dwp hook start --agent claude"]);
  expect(repo.read(".claude/settings.json")).not.toContain("dwp.cjs");
  await repo.dwp(["init", "--remove"]);
  expect(repo.git("status", "--porcelain")).toBe("");
});
