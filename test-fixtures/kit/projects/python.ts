import { spawnSync } from "node:child_process";
import type { Project } from "./project.ts";

/** There may be no package index to reach, so the virtualenv borrows these from the system. */
const interpreter = ["python3", "/usr/bin/python3"].find(
  (python) => spawnSync(python, ["-c", "import ensurepip, pytest, setuptools, wheel"]).status === 0,
);

/** An editable install in an ignored virtualenv, and bytecode that nobody has thought to ignore. */
export const python: Project = {
  needs: [interpreter ?? "a Python with pytest, setuptools, venv and wheel"],
  files: {
    ".gitignore": ".venv/\n*.egg-info/\n",
    "pyproject.toml": `[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"

[project]
name = "stats"
version = "1.0"

[tool.pytest.ini_options]
testpaths = ["tests"]
`,
    "src/stats/__init__.py": "",
    "src/stats/middle.py": "def median(values):\n    return sorted(values)[len(values) // 2]\n",
    "tests/test_middle.py": `from stats.middle import median


def test_odd():
    assert median([3, 1, 2]) == 2
`,
  },
  prepare: `${interpreter} -m venv --system-site-packages .venv && .venv/bin/pip install -q --no-index --no-build-isolation -e .`,
  tasks: `
  - id: even
    title: The median of an even count lies between the middle two
    touches: [src/stats/middle.py]
    tests: [tests/test_middle.py]
    check: source .venv/bin/activate && python -m pytest -q tests/test_middle.py
    control: regression
    parallel: true
  - id: spread
    title: Add the spread
    touches: [src/stats/spread.py]
    tests: [tests/test_spread.py]
    checks:
      - run: .venv/bin/python -m pytest tests/test_spread.py
        control: discrimination
      - .venv/bin/python -c "import stats.spread"
    parallel: true
`,
  work: {
    even: {
      files: {
        "src/stats/middle.py": `def median(values):
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
`,
        "tests/test_middle.py": `from stats.middle import median


def test_odd():
    assert median([3, 1, 2]) == 2


def test_even():
    assert median([4, 1, 2, 3]) == 2.5
`,
      },
      runs: ".venv/bin/python -m pytest --junitxml=report.xml",
    },
    spread: {
      files: {
        "src/stats/spread.py": "def spread(values):\n    return max(values) - min(values)\n",
        "tests/test_spread.py": `from stats.spread import spread


def test_spread():
    assert spread([4, 9, 1]) == 8
`,
      },
      runs: ".venv/bin/python -m pytest && echo 'import stats.spread' > try_it.py && .venv/bin/python try_it.py",
    },
  },
};
