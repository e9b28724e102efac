import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";

const PLAN = `name: two files
goal: Both files say ok
questions: Should it be uppercase? Assumed not.
setup: touch $HOME/ran
tasks:
  - {id: a, title: Write a, description: Say ok., touches: a.txt, check: grep ok a.txt || touch $HOME/ran}
  - {id: b, title: Write b, touches: b.txt, after: a, signoff: It reads well}
`;
const MORE = `${PLAN}  - {id: c, title: Write c, touches: c.txt, check: grep ok c.txt}\n`;
const fenced = (plan: string) => `Here you are.\n\n\`\`\`yaml\n${plan}\`\`\`\n`;

/** A user whose one account gives these replies in turn, keeps its briefs, and litters wherever it stands. */
async function userWith(replies: string[], files = {}) {
  const home = new Sandbox().write({
    ".gitconfig": "[user]\nname = Zoë\n",
    "planner.sh": `n=$(ls "$HOME/briefs" | wc -l); n=$((n)); { echo "$DWP_ROLE"; cat; } > "$HOME/briefs/$n"
      echo x > litter.txt; cat "$HOME/reply.$n"`,
    "briefs/.keep": "",
    ...Object.fromEntries(replies.map((reply, at) => [`reply.${at}`, reply])),
  });
  const repo = gitRepo({
    ".gitignore": "",
    "package.json": '{"scripts": {"test": "node --test"}}',
    ...files,
  });
  const dwp = (args: string[], more = {}) => repo.dwp(args, { env: { HOME: home.root }, ...more });
  await dwp(["pool", "add", "--global", "me", "--kind", "command", "--", "sh", home.path("planner.sh")]);
  const briefs = () =>
    readdirSync(home.path("briefs"))
      .filter((name) => name !== ".keep")
      .map((name) => home.read(`briefs/${name}`));
  return { home, repo, dwp, briefs };
}

test("a goal becomes a drafted plan, after its mistakes were handed back", async () => {
  const { home, repo, dwp, briefs } = await userWith(
    [fenced(PLAN.replace("after: a", "aftr: a")), fenced(PLAN)],
    {
      "notes.md": `Be brief. The key is ghp_${"a".repeat(36)}`,
    },
  );
  const { stdout, exitCode } = await dwp(["plan", "Say ok twice", "--from", "notes.md", "--from", "-"], {
    input: "From the ticket",
  });
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /Wave 1 +T-a.*Wave 2 +T-b.*2 turns of me.*uppercase.*sign-off of T-b.*Next: dwp approve$/s,
  );

  const [first, second] = briefs();
  expect(first).toMatch(
    /^planner\n.*Say ok twice.*Be brief. The key is <redacted>.*From the ticket.*test: npm run test/s,
  );
  expect(second).toMatch(/Say ok twice.*aftr: a.*plan.yaml:7:\d+: tasks\[1\].aftr: unknown field/s);
  expect(repo.read("plan.yaml")).toMatch(/description: Say ok.*unattended: true/s);
  expect(repo.git("status", "--porcelain")).toBe("?? plan.yaml");
  expect(repo.has(".dwp/plans/PLAN_001_two_files/contract.draft.json")).toBe(true);
  expect([repo.has(".dwp/plans/PLAN_001_two_files/journal.ndjson"), home.has("ran")]).toEqual([false, false]);
});

test("mistakes are handed back three times, and then the last reply is kept", async () => {
  const secret = PLAN.replace("Say ok.", `ghp_${"a".repeat(36)}`);
  const { repo, dwp, briefs } = await userWith([
    "No.",
    fenced("tasks: [\n"),
    fenced(secret),
    fenced(secret),
    fenced(PLAN),
  ]);
  const { stderr, exitCode } = await dwp(["plan", "Say ok"]);
  expect([exitCode, briefs().length, repo.git("status", "--porcelain")]).toEqual([1, 4, ""]);
  expect(repo.read(/last reply is in (.*?\.yaml)/.exec(stderr)[1])).toContain("description: <redacted>");
  expect(briefs().join()).not.toContain("ghp_");
});

test("on an existing plan it proposes an edit, and other work becomes a new plan", async () => {
  const mine = `# Mine\nunattended: true\n${PLAN.replace(/setup.*\n| \|\| touch \S*ran/g, "")}`;
  const edited = mine + MORE.slice(PLAN.length);
  const other = PLAN.replace("two files", "other work");
  const { repo, dwp, briefs } = await userWith([fenced(edited), fenced(other), fenced(other), fenced(mine)], {
    "plan.yaml": mine,
  });
  await dwp(["new", "plan.yaml"]);
  await dwp(["approve"]);

  expect((await dwp(["plan", "also do c"])).stdout).toMatch(
    /T-c\n\+ title +Write c.*Next: mv plan.proposed.yaml plan.yaml && dwp approve$/s,
  );
  expect(briefs()[0]).toContain("# Mine");
  expect([repo.read("plan.yaml"), repo.read("plan.proposed.yaml")]).toEqual([mine, edited]);

  expect((await dwp(["plan", "something else"])).stdout).toMatch(/^Wrote plan-2.yaml/);
  expect((await dwp(["plan", "again", "--plan", "1"])).stderr).toMatch(
    /keeps the plan's name.*changes nothing/s,
  );
  expect(repo.read("plan.yaml")).toBe(mine);
});

test("no agent is paid for a request that cannot succeed", async () => {
  const { home, dwp, briefs } = await userWith([fenced(PLAN)], { "empty.md": "" });
  const refusals = await Promise.all([
    dwp(["plan", "x", "--out", "package.json"]),
    dwp(["plan", "x", "--from", "missing.md"]),
    dwp(["plan", "x", "--from", "empty.md"]),
    dwp(["plan", "x", "--account", "nobody"]),
    dwp(["plan", " "]),
    dwp(["plan", "x"], { env: { HOME: home.root, DWP_DEPTH: "1" } }),
  ]);
  expect(refusals.map(({ stderr }) => stderr)).toEqual(
    ["already here", "missing.md", "is empty", "no account nobody", "Say what you want", "make a plan"].map(
      (words) => expect.stringContaining(words),
    ),
  );
  expect(briefs()).toEqual([]);
});

test("another tool's plan is imported with no agent, and can be approved", async () => {
  const tasks =
    "# Tasks: Tags\n- [x] T001 Begin\n- [ ] T002 [P] Add src/a.js\n- [ ] T003 Tidy up\n\n-[ ] Lost\n";
  const { repo, dwp } = await userWith([], { "specs/1/tasks.md": tasks, "specs/1/spec.md": "Tags." });
  const { stdout, stderr } = await dwp(["new", "specs/1"]);
  expect(stdout).toMatch(
    /Spec Kit.*1 finished task.*`npm run test` may pass without their work: t002, t003.*2 tasks/s,
  );
  expect(stderr).toContain("specs/1/tasks.md:6: is not read as a task");
  expect(repo.read("plan.yaml")).toContain("read: [specs/1/spec.md]");
  expect((await dwp(["approve"])).exitCode).toBe(0);

  expect((await dwp(["new", "specs/1"])).stderr).toMatch(/plan.yaml is already here.*--out/s);
  await dwp(["new", "specs/1/tasks.md", "--all", "--check", "make it", "--out", "all.yaml"]);
  expect(repo.read("all.yaml")).toMatch(/id: t001.*check: make it/s);
  expect(repo.git("status", "--porcelain")).toBe("?? all.yaml\n?? plan.yaml");
});

test("a plan that is made in a subfolder keeps its paths from the root", async () => {
  const { repo, dwp, briefs } = await userWith([fenced(PLAN)], { "web/index.html": "" });
  await dwp(["plan", "Say ok"], { cwd: repo.path("web") });
  expect(briefs()[0]).toContain("They said it in the folder web.");
  expect((await dwp(["approve", "--dry-run"])).stdout).toMatch(/touches +a.txt/);
});
