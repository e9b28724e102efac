import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { CLI, gitRepo, WORKSPACE } from "#kit/sandbox.ts";

const read = (name) => readFileSync(join(WORKSPACE, name), "utf8");
const blocksOf = (text, language) =>
  Array.from(text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")), ([, block]) => block);

const guide = read("docs/reference/getting-started.md");

test("the guide's commands take a newcomer to a verified task by hand, with no init and no --by", async () => {
  const [yaml] = blocksOf(guide, "yaml");
  const lines = blocksOf(guide, "console").flatMap((block) => block.match(/(?<=^\$ ).*/gm));
  expect(lines.map((line) => line.split(" ")[1])).toEqual(["new", "approve", "start", "done"]);

  const repo = gitRepo({ ".gitignore": "", "plan.yaml": yaml });
  repo.git("config", "user.name", "Zoë");
  const type = (line) =>
    execa("sh", ["-c", `dwp() { node "$CLI" "$@"; }\n${line}`], {
      cwd: repo.root,
      env: { CLI },
      stdin: "ignore",
      reject: false,
    });
  for (const line of lines.slice(0, 3))
    expect(await type(line), line).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/\nNext: .*dwp .*$/),
    });
  expect(await type(lines[3])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("T-slug is not done"),
  });

  // The work is the guide's, whose code blocks open with their file's name.
  for (const code of blocksOf(guide, "js")) repo.write({ [/^\/\/ (.*)/.exec(code)[1]]: code });
  expect(await type(lines[3])).toMatchObject({
    exitCode: 0,
    stdout: "T-slug is done.\nNext: dwp start T-unique",
  });
  expect((await type("dwp verify --rerun")).exitCode).toBe(0);
});
