import { expect, test } from "vitest";
import { pooled } from "./support.ts";

const inScope = (path: string) => path === "a.txt" || path.startsWith("src/");

test("a new file outside the scope is set aside and never becomes an object; any other change there is withheld", async () => {
  const { open, repo } = await pooled({ "b.txt": "b", "c.txt": "c", "src/guide.md": "g" });
  const lane = await open();
  const script =
    "echo new > a.txt; echo litter > notes.md; echo x > b.txt; rm c.txt; mv src/guide.md guide.md";
  const { changes, setAside, withheld } = await lane.turn(script, { inScope });
  expect([setAside, withheld.map(({ path }) => path)]).toEqual([
    ["notes.md"],
    ["c.txt", "b.txt", "guide.md"],
  ]);
  expect(changes).toEqual(["M a.txt", "D src/guide.md"]);
  expect(() => repo.git("cat-file", "-e", lane.sh("git hash-object notes.md"))).toThrow();
});

test("a new folder is named once, unless work or a tracked file is in it too", async () => {
  const { open } = await pooled({ "docs/a.md": "a" });
  const script =
    "mkdir -p out/x docs/new gen one; touch out/1 out/x/2 docs/b docs/new/1 docs/new/2 gen/1 gen/2 gen/ok one/1";
  const { setAside } = await (await open()).turn(script, { inScope: (path) => path === "gen/ok" });
  expect(setAside).toEqual(["docs/b", "docs/new/", "gen/1", "gen/2", "one/1", "out/"]);
});

test("committing litter does not bring it in, and it is kept when the lane is given up", async () => {
  const { open, pool, isKept } = await pooled();
  const { changes } = await (await open()).turn("echo my-notes > notes.md; git add -A; git commit -qm x", {
    inScope,
  });
  await pool.drain();
  expect([changes, isKept("my-notes")]).toEqual([[], true]);
});

test("new files go along when the lane takes in newer work, and one whose place is taken is kept aside", async () => {
  const { open, repo, pool, notices, isKept } = await pooled({ ".gitignore": "*.local.py\n" });
  const lane = await open();
  await lane.turn("mkdir tmp; echo 1 > tmp/notes.md; echo mine > taken.md; echo 2 > src.local.py", {
    inScope,
  });
  const commit = repo.write({ "taken.md": "theirs" }).commit().git("rev-parse", "HEAD");
  const order = {
    owner: "T-a",
    commit,
    branch: "dwp/PLAN/T-a",
    recipe: { env: process.env },
    carriesNewFiles: true,
  };
  await pool.checkOut("lane", order);
  expect(lane.sh("cat tmp/notes.md src.local.py taken.md")).toBe("1\n2\ntheirs");
  expect([notices, isKept("mine")]).toEqual([[expect.stringMatching(/^kept taken.md in /)], true]);
  await pool.drain();
  expect(notices[1]).toMatch(/^kept tmp\/notes.md, src.local.py in /);
});

test("a new scratch file is set aside even inside the scope, and a tracked one is work like any other", async () => {
  const { open } = await pooled({ "old.log": "a" });
  const isScratch = (path: string) => path.endsWith(".log");
  const { changes, setAside } = await (await open()).turn("echo b > old.log; echo c > new.log", {
    isScratch,
  });
  expect([changes, setAside]).toEqual([["M old.log"], ["new.log"]]);
});
