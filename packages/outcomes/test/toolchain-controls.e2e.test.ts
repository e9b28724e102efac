/* A control runs the old code, whatever points at the person's checkout. */
import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { Sandbox, scratchDir } from "#kit/sandbox.ts";
import { runnersEnv } from "#kit/test-runners.ts";
import { runControl } from "../src/index.ts";
import { startedPlan } from "./steps.ts";

const has = (program) => spawnSync(program, ["--version"], { env: runnersEnv() }).status === 0;

async function controlled(check, files, policy = undefined) {
  const plan = await startedPlan({
    tasks: [{ id: "a", check, control: "regression", touches: ["src/"] }],
    files,
    policy,
  });
  const verdict = async (env = runnersEnv()) =>
    (await runControl({ ...plan.ref, env }, { task: "a", criterion: "a", inferArtifacts: true })).verdict;
  return { repo: plan.repo, verdict };
}

describe.skipIf(!has("python3"))("an editable install in a Python that only the check names", () => {
  // What setuptools writes for a project whose packages are not all in one folder.
  const finder = (root) => `import importlib.util, sys
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, ${JSON.stringify(`${root}/src/app.py`)}) if name == "app" else None
sys.meta_path.append(Finder)`;

  test.each([
    ["on its search path", (root) => ({ "app.pth": `${root}/src` })],
    [
      "through a finder",
      (root) => ({ "app.pth": "import __editable___app", "__editable___app.py": finder(root) }),
    ],
  ])("%s", async (_how, install) => {
    const home = scratchDir();
    spawnSync("python3", ["-m", "venv", "--without-pip", home]);
    const python = `${home}/bin/python`;
    const site = String(
      spawnSync(python, ["-c", "import site; print(site.getsitepackages()[0])"]).stdout,
    ).trim();
    const { repo, verdict } = await controlled(`${python} -B tests/check.py`, {
      "src/app.py": "STATE = 'bug'",
    });
    new Sandbox(site).write(install(repo.root));
    repo.write({
      "src/app.py": "STATE = 'fixed'",
      "tests/check.py": "import app\nassert app.STATE == 'fixed'",
    });
    expect(await verdict()).toBe("discriminating");
    repo.write({ "tests/check.py": "import app\nassert app.STATE" });
    expect(await verdict()).toBe("non_discriminating");
  });
});

describe.skipIf(!has("cargo"))("Cargo", () => {
  const CRATE = {
    ".gitignore": ".dwp\ntarget\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub fn v() -> i32 { 1 }\n",
  };
  const fixed = (assertion) => ({
    "src/lib.rs": `pub fn v() -> i32 { 2 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn t() { assert!(${assertion}); }\n}\n`,
  });

  test("a test inside the source file is tried on the old code, and an idle one is found out", async () => {
    const { repo, verdict } = await controlled("cargo test --lib", CRATE, {
      tasks: { "T-a": { tests: ["src/lib.rs"] } },
    });
    repo.write(fixed("super::v() == 2"));
    expect(await verdict()).toBe("discriminating");
    repo.write(fixed("super::v() > 0"));
    expect(await verdict()).toBe("non_discriminating");
  });

  test.each(["a settings file", "the check's env"])(
    "a build folder shared through %s is not spoiled",
    async (how) => {
      const [target, home] = [scratchDir(), new Sandbox()];
      const isInFile = how === "a settings file";
      if (isInFile) home.write({ "config.toml": `[build]\ntarget-dir = "${target}"\n` });
      const policy = isInFile ? undefined : { checks: { "AC-a": { env: { CARGO_TARGET_DIR: target } } } };
      const { repo, verdict } = await controlled("cargo test --lib", CRATE, policy);
      repo.write(fixed("super::v() == 2"));
      const env = { ...runnersEnv(), CARGO_HOME: home.root, CARGO_TARGET_DIR: undefined };
      expect(await verdict(env)).toBe("discriminating");
      expect(
        spawnSync("cargo", ["test", "--lib"], { cwd: repo.root, env: { ...env, CARGO_TARGET_DIR: target } })
          .status,
      ).toBe(0);
    },
  );
});
