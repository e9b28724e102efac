import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, lstatSync, readdirSync, symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { findProgram } from "#kit/programs.ts";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";
import { pooled, TOKEN } from "./support.ts";

describe("a workspace", () => {
  test("has the branches, tags and identity that checks use, and no way to change the person's repository", async () => {
    const { open, repo } = await pooled();
    const origin = new Sandbox();
    origin.git("init", "-q", "--bare");
    for (const args of [
      "tag -am v1 v1",
      "config user.name Zoë",
      "config core.hooksPath .githooks",
      "remote add self .",
    ])
      repo.git(...args.split(" "));
    repo.git("remote", "add", "origin", origin.root);
    repo.git("push", "-q", "origin", "main");
    const before = [repo.git("for-each-ref"), repo.read(".git/config")];

    const { sh } = await open();
    expect(
      sh(
        "git describe main; git describe origin/main; git config user.name; git remote; git status --short --branch",
      ).split("\n"),
    ).toEqual(["v1", "v1", "Zoë", "origin", "## dwp/PLAN/T-a"]);
    sh(
      "git commit -qm x --allow-empty; git branch -f main; git tag -d v1; git config user.name Bot; ! git push origin main; ! git config core.hooksPath",
    );
    expect([repo.git("for-each-ref"), repo.read(".git/config")]).toEqual(before);
  });

  test("8 are made at once, while git's config is locked and a hook would refuse", async () => {
    const { open, repo } = await pooled();
    chmodSync(
      repo
        .write({ ".git/config.lock": "", ".git/hooks/post-checkout": "exit 1" })
        .path(".git/hooks/post-checkout"),
      0o755,
    );
    const lanes = await Promise.all([..."abcdefgh"].map((id) => open(`T-${id}`)));
    expect(new Set(lanes.map(({ workspace }) => workspace.path)).size).toBe(8);
    expect(lanes.map(({ files }) => files.read("a.txt"))).toEqual(lanes.map(() => "old\n"));
  });

  test("keeps a sparse checkout sparse, and a shallow clone's history readable", async () => {
    const source = gitRepo({ "in/x": "1", "out/y": "1" }).commit();
    const repo = new Sandbox();
    repo.git("clone", "-q", "--depth=1", pathToFileURL(source.root).href, ".");
    repo.git("sparse-checkout", "set", "in");
    const lane = await (await pooled(repo)).open();
    expect([lane.files.has("out"), lane.sh("git status --porcelain; git rev-list --count HEAD")]).toEqual([
      false,
      "1",
    ]);
    expect((await lane.turn("echo 2 > in/x")).changes).toEqual(["M in/x"]);
  });

  test.skipIf(!findProgram("git-lfs"))(
    "has the content of LFS files, and a new one goes into the person's store",
    async () => {
      const repo = gitRepo();
      repo.git("lfs", "install", "--local");
      repo.git("lfs", "track", "*.bin");
      const { open } = await pooled(repo.write({ "a.bin": "old" }).commit());
      const lane = await open();
      expect([lane.files.read("a.bin"), lane.sh("git status --porcelain")]).toEqual(["old", ""]);
      const { commit } = await lane.turn("printf new > b.bin");
      expect(repo.git("show", `${commit}:b.bin`)).toContain("oid sha256:");
      expect((await open("gate", commit, "check")).files.read("b.bin")).toBe("new");
    },
  );

  test("goes to the next task with nothing of the last agent's, all of which is kept", async () => {
    const { open, pool, isKept, notices } = await pooled({ ".gitignore": "*.log\n", "src/x": "" });
    const first = await open();
    await first.turn(
      `echo stashed > a.txt; git stash -q; git checkout -qb side; echo branched > a.txt; git commit -qam side; git checkout -q -
       echo undone > a.txt; git commit -qam undone; git reset -q --hard HEAD~; git config user.name Bot; touch .git/hooks/pre-commit
       echo refused > stray.txt; echo ignored > notes.log; git init -q src; echo nested > src/.git/description`,
      { inScope: () => false },
    );
    pool.release("T-a");
    expect((await open("T-b")).workspace.path).not.toBe(first.workspace.path);

    await pool.vacate("T-a");
    const next = await open("T-c");
    expect(next.workspace.path).toBe(first.workspace.path);
    expect(
      next.sh(
        "git status --porcelain --ignored; git stash list; git branch --list side; ls -A .git/hooks; git config user.name || ls -A src",
      ),
    ).toBe("x");
    expect(
      ["stashed", "branched", "undone", "refused", "ignored", "nested"].filter((text) => !isKept(text)),
    ).toEqual([]);
    expect(notices).toEqual([
      expect.stringContaining("refs/dwp/saved/PLAN/T-a-"),
      expect.stringMatching(/stray.txt.* in .*aside/),
    ]);
  });

  test("an agent's commit that holds a secret is kept, but not in the person's repository", async () => {
    const { open, pool, repo, notices } = await pooled();
    await (await open()).turn(`echo ${TOKEN} > a.txt; git commit -qam key; echo clean > a.txt`);
    await pool.drain();
    expect(repo.git("cat-file", "--batch-all-objects", "--batch")).not.toContain(TOKEN);
    expect(new Sandbox(/ in (.*)/.exec(notices[0])[1]).git("show", "HEAD:a.txt")).toBe(TOKEN);
  });

  test("that an earlier clone left, and git cannot read, is moved aside whole", async () => {
    const { open, pool, repo, isKept } = await pooled();
    const { commit } = await (await open()).turn("echo precious > a.txt");
    repo.git("prune");
    expect(() => repo.git("cat-file", "-e", commit)).toThrow();
    await pool.drain();
    expect(isKept("precious")).toBe(true);
  });
});

describe("setup", () => {
  const counted = (command) => ({ setup: [`echo run >> "$DESK/runs"; ${command}`] });

  test("runs again only when something that it read has changed, whatever that is called", async () => {
    const files = { ".gitignore": "out\n", "deps.edn": "one\n", "gen/a": "", "src/x": "" };
    const { open, repo, desk } = await pooled(
      files,
      counted("mkdir -p out; cp deps.edn gen/* out/; git status"),
    );
    const after = async (change) => {
      const { files } = await open("gate", repo.write(change).commit().git("rev-parse", "HEAD"), "check");
      return [
        desk.read("runs").split("\n").length - 1,
        readdirSync(files.path("out")).join(),
        files.read("out/deps.edn"),
      ];
    };
    expect(await after({})).toEqual([1, "a,deps.edn", "one\n"]);
    expect(await after({ "src/x": "edited", "a.txt": "edited" })).toEqual([1, "a,deps.edn", "one\n"]);
    expect(await after({ "deps.edn": "two\n" })).toEqual([2, "a,deps.edn", "two\n"]);
    expect(await after({ "gen/b": "" })).toEqual([3, "a,b,deps.edn", "two\n"]);
    repo.git("rm", "-q", "gen/a");
    expect(await after({})).toEqual([4, "b,deps.edn", "two\n"]);
  });

  test("runs again if an agent cleaned away what it made, and not for a new file that it never looked for", async () => {
    const { open, pool, repo, desk } = await pooled(
      { ".gitignore": "deps\n" },
      counted("mkdir deps; touch deps/x; echo more >> a.txt"),
    );
    await open();
    const again = await open("T-a", repo.write({ "src/new": "" }).commit().git("rev-parse", "HEAD"));
    expect([desk.read("runs"), again.files.read("a.txt")]).toEqual(["run\n", "old\nmore\n"]);
    await again.turn("git clean -qfdx");
    pool.release("T-a");
    expect([(await open("T-b")).files.has("deps/x"), desk.read("runs")]).toEqual([true, "run\nrun\n"]);
  });

  test("runs in order, stops at a failure, and cannot reach the tools of the person's checkout", async () => {
    const repo = gitRepo();
    const setup = ['echo "$PATH" > seen', "cat seen; exit 3", "touch never"];
    const { setupFailure, files } = await (
      await pooled(repo, { setup, env: { PATH: `${repo.path("node_modules/.bin")}:/usr/bin:/bin` } })
    ).open();
    expect(setupFailure.message).toBe(
      `the setup command \`${setup[1]}\` exited 3\n${files.path("node_modules/.bin")}:/usr/bin:/bin`,
    );
    expect(files.has("never")).toBe(false);
  });

  test("a check finds nothing that the check before it left", async () => {
    const { open, repo } = await pooled({ ".gitignore": "dist\n.env\n" });
    repo.write({ ".env": "A=1" });
    (await open("gate", undefined, "check")).sh(
      "sleep 0.02; mkdir dist; touch dist/stale.js litter; echo B=2 > .env; echo x > a.txt",
    );
    expect((await open("gate", undefined, "check")).sh("ls -A; cat .env a.txt")).toBe(
      ".env\n.git\n.gitignore\na.txt\nA=1old",
    );
  });
});

describe("the person's ignored files", () => {
  const IGNORED = {
    ".env": "1",
    "app/.env.local": "2",
    "node_modules/x/.env": "",
    ".dwp/plans/x": "",
    "big.db": "x".repeat(2 ** 20 + 1),
  };
  const ignoredIn = ({ sh }) => sh("git ls-files --others").split("\n");

  test.for([
    [{}, [".env", "app/.env.local", "big.db", "node_modules/x/.env"]],
    [{ setup: ["true"] }, [".env", "app/.env.local"]],
    [{ setup: ["true"], copy: ["app/**", "../.env.outside", "node_modules", "absent"] }, ["app/.env.local"]],
    [{ likeCheckout: false, copy: ["**/.env*"] }, [".env", "app/.env.local"]],
  ])("with %j a workspace gets %j", async ([recipe, expected]) => {
    const { open, repo } = await pooled(
      { ".gitignore": ".env*\nnode_modules\n.dwp\n*.db\n", "app/a": "old" },
      recipe,
    );
    repo.write({ ...IGNORED, "app/a": "uncommitted", "../.env.outside": "" });
    if (recipe.copy) symlinkSync("../.env.outside", repo.path(".env.link"));
    const lane = await open();
    expect([
      ignoredIn(lane),
      lane.files.read("app/a"),
      existsSync(lane.files.path("../.env.outside")),
    ]).toEqual([expected, "old", false]);
    expect(ignoredIn(await open("reader", undefined, "review"))).toEqual([""]);
  });

  test("are copies, and what pointed into the checkout points into the workspace", async () => {
    const { open, repo } = await pooled(
      { ".gitignore": "node_modules\n.env\n", "lib/index.js": "" },
      { env: { CARGO_TARGET_DIR: "/shared/target" } },
    );
    repo.write({ ".env": `DB=${repo.root}/db ${repo.root}-two`, "node_modules/x": "" });
    symlinkSync(repo.path("lib"), repo.path("node_modules/absolute"));
    symlinkSync("../lib", repo.path("node_modules/relative"));
    const { sh, files, workspace } = await open();
    expect(files.read(".env")).toBe(`DB=${files.root}/db ${repo.root}-two`);
    expect(
      sh('realpath node_modules/absolute node_modules/relative; echo "$CARGO_TARGET_DIR"').split("\n"),
    ).toEqual([files.path("lib"), files.path("lib"), `${workspace.dir}/target`]);
    expect(lstatSync(files.path("node_modules/x")).ino).not.toBe(lstatSync(repo.path("node_modules/x")).ino);
  });

  test.for([
    ["in the checkout", ".venv", {}],
    ["in the checkout, with a setup", ".venv", { setup: ["true"] }],
    ["elsewhere", "../env", {}],
  ])(
    "an editable virtualenv %s imports the workspace's code, and is never written to",
    async ([, place, recipe], { skip }) => {
      const repo = gitRepo({
        ".gitignore": ".venv\n",
        "pyproject.toml": "",
        "src/lib.py": 'print("theirs")',
      });
      const venv = repo.path(place);
      const install = `python3 -m venv --without-pip "$0" && echo "$PWD/src" > "$(echo "$0"/lib/*/site-packages)/lib.pth"`;
      skip(
        spawnSync("sh", ["-c", install, venv], { cwd: repo.root }).status !== 0,
        "a virtualenv cannot be made here",
      );
      const { open } = await pooled(repo, {
        ...recipe,
        env: { VIRTUAL_ENV: venv, PATH: `${venv}/bin:${process.env.PATH}` },
      });
      const { sh } = await open();
      expect(
        sh(
          `echo 'print("own")' > src/lib.py; python -EBc 'import lib, sys; open(sys.prefix + "/installed", "w")'`,
        ),
      ).toBe("own");
      expect(existsSync(`${venv}/installed`)).toBe(false);
    },
  );
});
