import { describe, expect, test } from "vitest";
import { pooled, TOKEN, withSubmodule } from "./support.ts";

const WORK = "echo new > a.txt; echo made > b.txt";
const COMMIT = "git add -A; git commit -qm work";

describe("an agent's work is captured whatever it did with git", () => {
  test.for([
    ["leaves its edits", WORK],
    ["commits", `${WORK}; ${COMMIT}`],
    ["works on a branch of its own", `git checkout -qb feature; ${WORK}; ${COMMIT}`],
    ["commits, and goes back to main", `${WORK}; ${COMMIT}; git checkout -q main`],
    [
      "works on main, which has the person's newer commit",
      `git checkout -q main; echo new > a.txt; ${COMMIT}; echo made > b.txt`,
    ],
    ["detaches HEAD", `git checkout -q --detach; ${WORK}; ${COMMIT}`],
    ["resets its commit", `${WORK}; ${COMMIT}; git reset -q HEAD~2`],
    ["stashes and pops", `${WORK}; git stash -qu; git clean -qfdx; git stash pop -q`],
    [
      "hides an edit from git",
      `git update-index --assume-unchanged a.txt; echo b.txt >> .git/info/exclude; ${WORK}`,
    ],
    ["leaves a lock and a broken index", `${WORK}; touch .git/index.lock; echo junk > .git/index`],
    ["deletes .git", `${WORK}; rm -rf .git`],
    ["makes the repository anew", `rm -rf .git; git init -q; ${WORK}; ${COMMIT}`],
  ])("it %s", async ([, script]) => {
    const { repo, open } = await pooled();
    const start = repo.write({ "earlier.txt": "x" }).commit().git("rev-parse", "HEAD");
    const before = repo.write({ "mine.txt": "x" }).commit().git("for-each-ref");
    const { changes, withheld, commit } = await (await open("T-a", start)).turn(script);
    expect({ changes, withheld }).toEqual({ changes: ["M a.txt", "A b.txt"], withheld: [] });
    expect(repo.git("log", "--format=%P", "-1", commit)).toBe(start);
    expect([repo.git("for-each-ref"), repo.git("status", "--porcelain"), repo.git("stash", "list")]).toEqual([
      before,
      "",
      "",
    ]);
  });

  test("a folder in which it ran git init is files like any others", async () => {
    const { open } = await pooled({ ".gitignore": "*.log\n" });
    const { changes } = await (await open()).turn(
      `mkdir -p app/site; cd app/site; git init -q; touch index.html x.log; ${COMMIT}`,
    );
    expect(changes).toEqual(["A app/site/index.html"]);
  });

  test("files, folders and links may take each other's place, and a name need not be UTF-8", async () => {
    const { open, repo } = await pooled({ "dir/x": "1", "linked/y": "1", file: "1", "gone.txt": "1" });
    const { changes, commit } = await (await open()).turn(
      String.raw`rm -r dir file linked gone.txt; touch dir; mkdir file; touch file/y; ln -s file linked; chmod +x a.txt; touch "$(printf 'caf\351')" ':(top)*'`,
    );
    expect(changes).toEqual([
      "A :(top)*",
      "M a.txt",
      String.raw`A "caf\351"`,
      "A dir",
      "D dir/x",
      "D file",
      "A file/y",
      "D gone.txt",
      "A linked",
      "D linked/y",
    ]);
    expect(repo.git("ls-tree", commit, "a.txt")).toMatch(/^100755/);
  });

  test("with nothing changed there is no new commit, however often it is captured", async () => {
    const { open, repo } = await pooled();
    const lane = await open();
    expect((await lane.turn("true")).commit).toBe(repo.git("rev-parse", "HEAD"));
    expect((await lane.turn(WORK)).commit).toBe((await lane.turn("true")).commit);
  });
});

describe("what is kept out of the commit", () => {
  test.for([
    ["a change outside the scope", "echo x > stray.txt", "scope"],
    ["a token", `echo ${TOKEN} > b.txt`, "secret"],
    ["a key in an assignment", "echo 'PAY_API_KEY = \"9f8e7d6c5b4a39281706\"' > b.txt", "secret"],
    ["a value from the person's .env", "echo 'connect(\"hunter2-xyz\")' > b.txt", "secret"],
    ["a file that no host would take", "truncate -s 51M b.txt", "size"],
  ])("%s never becomes an object, and stays in the workspace", async ([, script, cause]) => {
    const { open, repo } = await pooled({ ".gitignore": ".env\n", "stray.txt": "old\n" });
    repo.write({ ".env": "DB_PASS=hunter2-xyz\n" });
    const lane = await open();
    const { changes, withheld } = await lane.turn(`echo new > a.txt; ${script}`, {
      inScope: (path) => path !== "stray.txt",
    });
    expect([changes, withheld.map((one) => one.cause)]).toEqual([["M a.txt"], [cause]]);
    expect(() => repo.git("cat-file", "-e", lane.sh(`git hash-object ${withheld[0].path}`))).toThrow();
  });

  test("code that only names a secret, and a token that the base has already, pass", async () => {
    const { open } = await pooled({ "fixture.txt": TOKEN });
    const code =
      "GITHUB_TOKEN = process.env.GITHUB_TOKEN; AKIAIOSFODNN7EXAMPLE; /-----BEGIN PRIVATE KEY-----/";
    expect((await (await open()).turn(`cp fixture.txt b.txt; echo '${code}' > a.txt`)).withheld).toEqual([]);
  });

  test.for([
    ["adds it by force", "git add -f .env data/x.csv; git commit -qm x"],
    ["drops the rule", `echo other > .gitignore; ${COMMIT}`],
  ])("what the base ignored, or what was copied in, even if the agent %s", async ([, script]) => {
    const { open, repo } = await pooled({ ".gitignore": ".env\ndata/\n" });
    repo.write({ ".env": "A=1\n" });
    const { changes, hidden } = await (await open()).turn(`mkdir data; touch data/x.csv; ${script}`);
    expect([changes.filter((one) => one !== "M .gitignore"), hidden]).toEqual([[], ["data/x.csv"]]);
  });

  test("a new ignored file is named, unless a tool made it, and a ! line lets it in", async () => {
    const { open } = await pooled({ ".gitignore": "lib/\ndist/\n*.js\n__pycache__\n" });
    const lane = await open();
    const first = await lane.turn(
      "mkdir -p src/lib dist __pycache__; touch src/lib/x.py dist/y.js __pycache__/x.pyc src/z.ts src/z.js",
    );
    expect(first).toMatchObject({ changes: ["A src/z.ts"], hiddenSource: ["src/lib/x.py"] });
    expect(first.hidden.toSorted()).toEqual(["dist/y.js", "src/lib/x.py", "src/z.js"]);
    expect((await lane.turn("echo '!src/lib/' >> .gitignore")).changes).toEqual([
      "M .gitignore",
      "A src/lib/x.py",
      "A src/z.ts",
    ]);
  });

  test("what setup left is the agent's work only if the agent changes it", async () => {
    const { open } = await pooled(
      {},
      { setup: ["echo more >> a.txt; touch made.txt draft.txt; mkdir node_modules; touch node_modules/x"] },
    );
    expect((await (await open()).turn("echo mine > draft.txt")).changes).toEqual(["A draft.txt"]);
  });
});

describe("a submodule", () => {
  test("is checked out, and a bump to a commit of its remote is captured and can be checked out again", async () => {
    const { repo, upstream } = withSubmodule();
    upstream.write({ v: "2\n" }).commit();
    const { open } = await pooled(repo);
    const lane = await open();
    expect(lane.files.read("lib/v")).toBe("1\n");
    const { changes, commit } = await lane.turn("cd lib; git fetch -q; git checkout -q origin/main");
    expect(changes).toEqual(["M lib"]);
    expect((await open("gate", commit, "check")).files.read("lib/v")).toBe("2\n");
    expect(repo.read("lib/v")).toBe("1\n");
  });

  test.for([
    ["an edit", "echo precious > v", "uncommitted changes"],
    ["a commit that its remote lacks", `echo precious > v; ${COMMIT}; git tag v2`, "no clone could fetch"],
  ])("with %s is withheld, and then moved aside", async ([, script, words]) => {
    const { open, pool, isKept } = await pooled(withSubmodule().repo);
    const { changes, withheld } = await (await open()).turn(`cd lib; ${script}`);
    expect({ changes, withheld }).toMatchObject({
      changes: [],
      withheld: [{ path: "lib", detail: expect.stringContaining(words) }],
    });
    await pool.vacate("T-a");
    expect([isKept("precious"), (await open("T-b")).files.read("lib/v")]).toEqual([true, "1\n"]);
  });
});

test("a second capture judges the files that the first one took, too", async () => {
  const { turn } = await (await pooled()).open();
  expect((await turn("echo new > a.txt")).changes).toEqual(["M a.txt"]);
  const again = await turn("true", { inScope: () => false });
  expect(again.changes).toEqual([]);
  expect(again.withheld).toMatchObject([{ path: "a.txt", cause: "scope" }]);
});
