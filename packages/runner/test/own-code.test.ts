import { spawnSync } from "node:child_process";
import { test } from "vitest";
import { delegablePlan } from "#kit/delegation.ts";
import { delegate } from "./support.ts";

const PROJECTS = {
  "a pnpm workspace": {
    files: {
      "package.json": '{"private":true,"dependencies":{"lib":"workspace:*"}}',
      "pnpm-workspace.yaml": "packages: [src/lib]\n",
      "src/lib/package.json": '{"name":"lib","version":"1.0.0"}',
      "src/lib/index.js": 'console.log("main")',
    },
    setup: "pnpm install --offline --no-frozen-lockfile",
    agent: `echo 'console.log("own")' > src/lib/index.js; node -e 'require("lib")'`,
  },
  // A .pth file that names the source folder is all that an editable install is.
  "an editable virtualenv": {
    files: { "src/lib.py": 'print("main")' },
    setup:
      'python3 -m venv --without-pip .venv && echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/lib.pth"',
    agent: `echo 'print("own")' > src/lib.py; python -Bc 'import lib'`,
  },
};

test.for(Object.keys(PROJECTS))(
  "a delegate in %s runs the code of its own workspace",
  async (name, { expect, skip }) => {
    const { files, setup, agent } = PROJECTS[name];
    const plan = await delegablePlan({
      files: { ".gitignore": ".dwp/\n.venv\nnode_modules\npnpm-lock.yaml\n", ...files },
      policy: { setup: [setup] },
    });
    skip(spawnSync("sh", ["-c", setup], { cwd: plan.repo.root }).status !== 0, `${name} cannot be made here`);
    const venv = plan.repo.path(".venv");
    Object.assign(plan.env, { VIRTUAL_ENV: venv, PATH: `${venv}/bin:${plan.env.PATH}` });
    expect((await delegate(plan, agent)).outcome.text).toBe("own");
  },
);
