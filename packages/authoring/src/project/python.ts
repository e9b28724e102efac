import { firstIn, type ProjectFolder, upwardsFrom } from "./folder.ts";
import type { ExampleTask, Toolchain } from "./toolchain.ts";

const MANAGERS = [
  { lockfile: "uv.lock", setup: "uv sync --frozen", run: "uv run" },
  { lockfile: "poetry.lock", setup: "poetry install", run: "poetry run" },
  { lockfile: "pdm.lock", setup: "pdm sync", run: "pdm run" },
  { lockfile: "Pipfile.lock", setup: "pipenv sync --dev", run: "pipenv run" },
];
const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"];
const REQUIREMENTS = /^(dev-|test-)?requirements([-_](dev|tests?))?\.txt$/;

export function python(folder: ProjectFolder): Toolchain | undefined {
  const source = firstIn(folder, ...MANAGERS.map(({ lockfile }) => lockfile), ...MANIFESTS);
  if (!source) return undefined;
  const manager = upwardsFrom(folder).flatMap((one) =>
    MANAGERS.filter(({ lockfile }) => firstIn(one, lockfile)),
  )[0];
  const virtualenv = [".venv", "venv"].find((name) => folder.read(`${name}/pyvenv.cfg`) !== "");
  const run = (module: string): string =>
    manager
      ? `${manager.run} python -m ${module}`
      : `${virtualenv ? `${virtualenv}/bin/python` : "python3"} -m ${module}`;

  const requirements = folder.list().filter((name) => REQUIREMENTS.test(name));
  const settings = [...MANIFESTS, "tox.ini", ...requirements].map(folder.read).join("\n");
  const isConfigured = (tool: string, ...files: string[]): boolean =>
    new RegExp(`^\\[(tool[.:])?${tool}\\b`, "m").test(settings) || firstIn(folder, ...files) !== undefined;
  const tests = firstIn(folder, "tests", "test");
  const usesPytest =
    /\bpytest\b/.test(settings) ||
    firstIn(folder, "pytest.ini", "conftest.py") !== undefined ||
    (tests !== undefined && !isWrittenForUnittest(folder, tests));

  const lint = isConfigured("ruff", "ruff.toml", ".ruff.toml")
    ? "ruff check --no-fix"
    : isConfigured("flake8", ".flake8") && "flake8";
  const types = isConfigured("mypy", "mypy.ini", ".mypy.ini")
    ? // With `files` or `packages` set, mypy knows what to check.
      `mypy${/^(files|packages) *=/m.test(mypySettings(folder, settings)) ? "" : ` ${firstIn(folder, "src") ?? "."}`}`
    : isConfigured("pyright", "pyrightconfig.json") && "pyright";
  return {
    source,
    setup: manager?.setup,
    rebuild: virtualenv && pipInstall(folder, virtualenv, requirements),
    test: usesPytest ? run("pytest") : tests && run(`unittest discover -s ${tests}`),
    lint: lint ? run(lint) : undefined,
    types: types ? run(types) : undefined,
    example: (name): ExampleTask => {
      const test = `${tests ?? "tests"}/test_${name}.py`;
      return { source: `src/${name}.py`, test, check: run(`${usesPytest ? "pytest" : "unittest"} ${test}`) };
    },
  };
}

function isWrittenForUnittest(folder: ProjectFolder, tests: string): boolean {
  const names = folder.list(tests).filter((name) => /^(test.*|conftest)\.py$/.test(name));
  const isPlain = (text: string): boolean => /\bTestCase\b/.test(text) && !/\bpytest\b/.test(text);
  return names.every((name) => isPlain(folder.read(`${tests}/${name}`)));
}

function mypySettings(folder: ProjectFolder, settings: string): string {
  const text = [folder.read("mypy.ini"), folder.read(".mypy.ini"), settings].join("\n");
  return /^\[(?:tool\.)?mypy\][\s\S]*?(?=^\[|(?![\s\S]))/m.exec(text)?.[0] ?? "";
}

function pipInstall(folder: ProjectFolder, virtualenv: string, requirements: readonly string[]): string {
  const what = [
    ...requirements.map((name) => `-r ${name}`),
    ...(firstIn(folder, "pyproject.toml", "setup.py") ? ["-e ."] : []),
  ];
  return `python3 -m venv ${virtualenv} && ${virtualenv}/bin/pip install ${what.join(" ")}`;
}
