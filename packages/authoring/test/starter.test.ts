import { policyOf } from "@dwp/contract";
import { expect, test } from "vitest";
import { Sandbox } from "#kit/sandbox.ts";
import { starterFor } from "../src/file/starter.ts";
import { projectCommands } from "../src/project/commands.ts";
import { compiled } from "./builder.ts";

const json = JSON.stringify;
const scripts = (all: object, more: object = {}) => json({ scripts: all, ...more });
const CTEST = "cmake --build build && ctest --test-dir build --output-on-failure";

const PROJECTS = {
  "nothing known": { files: {} },
  pnpm: {
    files: {
      "package.json": `\ufeff${scripts({ test: "vitest", lint: "eslint .", "check-types": "tsc" })}`,
      "pnpm-lock.yaml": "",
    },
    setup: ["pnpm install --frozen-lockfile"],
    suite: ["pnpm run lint", "pnpm run check-types", "pnpm run test"],
  },
  "npm, with scripts that check nothing": {
    files: {
      "package.json": scripts(
        { test: 'echo "Error: no test specified" && exit 1', lint: "eslint --fix ." },
        { devDependencies: { typescript: "5" } },
      ),
      "tsconfig.json": "{}",
    },
    setup: ["npm install --no-package-lock"],
    suite: ["npx tsc --noEmit"],
  },
  "a test script that does it all": {
    files: { "package.json": scripts({ test: "npm run lint && tsc && ava", lint: "xo", typecheck: "tsc" }) },
    suite: ["npm run test"],
  },
  "a new yarn beside a stray lockfile": {
    files: {
      "package.json": scripts({ test: "jest --watch", "test:ci": "jest" }, { packageManager: "yarn@4.1.0" }),
      "package-lock.json": "{}",
      "yarn.lock": "__metadata:\n",
    },
    setup: ["yarn install --immutable"],
    suite: ["yarn run test:ci"],
  },
  "a package.json that does not parse": {
    files: { "package.json": "{", "package-lock.json": "{}" },
    setup: ["npm ci"],
  },
  uv: {
    files: {
      "pyproject.toml": '[tool.ruff.lint]\r\n[tool.mypy]\r\nfiles = ["a"]\r\n[tool.pytest.ini_options]\r\n',
      "uv.lock": "",
    },
    setup: ["uv sync --frozen"],
    suite: ["uv run python -m ruff check --no-fix", "uv run python -m mypy", "uv run python -m pytest"],
  },
  "unittest in a virtualenv, which is copied": {
    files: { "setup.py": "", "tests/test_a.py": "class A(unittest.TestCase)", ".venv/pyvenv.cfg": "home" },
    suite: [".venv/bin/python -m unittest discover -s tests"],
  },
  "a virtualenv that another setup keeps from being copied": {
    files: {
      "requirements.txt": "pytest\n",
      "venv/pyvenv.cfg": "home",
      "package.json": "{}",
      "package-lock.json": "{}",
    },
    setup: ["npm ci", "python3 -m venv venv && venv/bin/pip install -r requirements.txt"],
    suite: ["venv/bin/python -m pytest"],
  },
  "Go, whose Makefile is not asked": {
    files: { "go.mod": "", "go.sum": "", Makefile: "test:\n\tdocker run\n" },
    setup: ["go mod download"],
    suite: ["go vet ./...", "go test ./..."],
  },
  "a Cargo workspace that ignores its lockfile": {
    files: {
      "Cargo.toml": "[workspace]\n",
      "Cargo.lock": "",
      ".gitignore": "/target\nCargo.lock\n",
      ".github/workflows/ci.yml": "run: cargo clippy",
    },
    setup: ["cargo fetch"],
    suite: ["cargo clippy --workspace --all-targets", "cargo test --workspace"],
  },
  "CMake, with tests that are off and submodules": {
    files: {
      "CMakeLists.txt": 'option(LIB_BUILD_TESTS "Build the tests" OFF)\nenable_testing()\n',
      ".gitmodules": '[submodule "a"]\n\tpath = "ext/a #1"\n[submodule "b"]\n\tpath = ext/b\n',
      "ext/b/README": "",
    },
    setup: [
      "git submodule update --init --recursive -- 'ext/a #1'",
      "cmake -S . -B build -DLIB_BUILD_TESTS=ON",
    ],
    suite: [CTEST],
  },
  make: { files: { Makefile: "test := 1\ncheck: all\nlint:\n" }, suite: ["make lint", "make check"] },
};

test.each(Object.entries(PROJECTS))("the starter has the commands of %s", async (_, project) => {
  const starter = starterFor(projectCommands(new Sandbox().write(project.files).root));
  const { setup, suite } = policyOf((await compiled(starter)).contract);
  expect({ files: project.files, setup, suite }).toEqual(project);

  const uncommented = await compiled(starter.replace(/^( *)# (?![A-Z])/gm, "$1"));
  expect([uncommented.contract.tasks.length, uncommented.warnings]).toEqual([2, []]);
});

test("a package of a workspace has its own scripts, and the manager of the workspace", () => {
  const box = new Sandbox().write({
    ".git/HEAD": "",
    "package.json": scripts({ lint: "eslint ." }),
    "pnpm-lock.yaml": "",
    "packages/a/package.json": scripts({ test: "vitest" }, { devDependencies: { vitest: "4" } }),
  });
  const { setup, test, lint, example } = projectCommands(box.path("packages/a"));
  expect([...setup, ...test, ...lint].map(({ command }) => command)).toEqual([
    "pnpm install --frozen-lockfile",
    "pnpm run test",
  ]);
  expect(example("a").check).toBe("pnpm exec vitest run test/a.test.js");
});
