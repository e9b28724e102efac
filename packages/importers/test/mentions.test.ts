import { expect, test } from "vitest";
import { checksDeclaredIn, checksNamedIn } from "../src/markdown/commands.ts";
import { filesNamedIn } from "../src/markdown/files.ts";

test.each([
  [
    "Run `pnpm run lint`, then `CI=1 npx vitest run a.test.ts`",
    ["pnpm run lint", "CI=1 npx vitest run a.test.ts"],
  ],
  ["`cd web && npm test` passes", ["cd web && npm test"]],
  ["Testing: cargo test, with edge cases", ["cargo test"]],
  ["Run `./scripts/check.sh` and fix any failures", ["./scripts/check.sh"]],
  ["Run `npm test` and verify the new tests fail", []],
  ["Document `npm install -g tool` and `npm publish`", []],
  ["Set up `eslint`, and run `eslint --fix .`", []],
  ["`npm test && rm -rf data`", []],
  ["Run `pytest <file>`", []],
  ["Run `cd /home/me/app && npm test`, and `git check-ignore a`", []],
  ["Make the npm test script faster", []],
])("the checks named in %j", (text, checks) => {
  expect(checksNamedIn(text)).toEqual(checks);
});

test.each([
  ["```bash\n./verify\ngrep -c x a.txt\n```", ["./verify", "grep -c x a.txt"]],
  ["```console\n$ make\nok\n```", ["make"]],
  ["```bash\ntrue\n```", []],
  ["```json\n{}\n```", []],
])("the checks declared by %j", (text, checks) => {
  expect(checksDeclaredIn(text)).toEqual(checks);
});

test.each([
  ["Edit (src/a.ts:12), **b/c.py** and ./d/.", ["src/a.ts", "b/c.py", "d/"]],
  ["`app/(shop)/[id]/page.tsx` and `src/**/*.css`", ["app/(shop)/[id]/page.tsx", "src/**/*.css"]],
  ["Add .gitignore, Makefile and src\\win\\a.cs", [".gitignore", "Makefile", "src/win/a.cs"]],
  ["Use Node.js 2.0/3.1 and/or System.Text.Json, e.g. config.port", []],
  ["See https://a.example/b.html, /etc/x.conf, ../up.md and `node tools/run.js`", []],
])("the files named in %j", (text, files) => {
  expect(filesNamedIn(text)).toEqual(files);
});
