import { Refusal } from "@dwp/wire";
import { describe, expect, test } from "vitest";
import { draftContract } from "#kit/plan.ts";
import { judgeScope, scopeOf } from "../src/rules/scope.ts";

function termsOf(touches: string[], policy = {}) {
  const contract = draftContract({
    tasks: [
      { id: "a", touches },
      { id: "b", touches: ["web/"] },
    ],
  });
  const plan = { contract, policy: { lockfiles: true, ...policy } };
  const [task] = contract.tasks;
  return {
    strays: (changed: string[]) => changed.filter((path) => !scopeOf(plan, task).allows(path, changed)),
    judge: (changed: string[], byAgent = true) => judgeScope(plan, task, { byAgent }, changed),
  };
}

describe("a lockfile", () => {
  test.each([
    ["beside a manifest that is named", ["package.json"], ["pnpm-lock.yaml"]],
    ["above a manifest that a glob names", ["crates/*/Cargo.toml"], ["Cargo.lock"]],
    ["above a manifest that changes", ["packages/a"], ["packages/a/package.json", "yarn.lock"]],
    ["above the plan's root", ["pyproject.toml"], ["../../uv.lock"]],
  ])("follows %s, for the task and for the plan", (_, touches, changed) => {
    const { strays, judge } = termsOf(touches);
    expect([strays(changed), judge(changed)]).toEqual([[], { outside: [], pastForecast: [] }]);
  });

  test.each([
    ["whose manifest has not changed", ["packages/a"], ["packages/a/x.ts", "yarn.lock"], {}],
    ["of another ecosystem", ["package.json"], ["package.json", "Cargo.lock"], {}],
    ["of another package", ["api/package.json"], ["api/package.json", "web/yarn.lock"], {}],
    ["whose manifest is another task's", ["src/a"], ["web/package.json", "yarn.lock"], {}],
    ["whose manifest is protected", ["package.json"], ["yarn.lock"], { protect: ["package.json"] }],
    ["that is protected", ["package.json"], ["package.json", "yarn.lock"], { protect: ["*.lock"] }],
    [
      "under terms that do not say so",
      ["package.json"],
      ["package.json", "yarn.lock"],
      { lockfiles: undefined },
    ],
  ])("%s does not follow", (_, touches, changed, policy) => {
    expect(termsOf(touches, policy).strays(changed)).toContain(changed.at(-1));
  });

  test("that one task lists is not another's", () => {
    const shares = (id: string) => termsOf(["src/a"], { tasks: { [id]: { lockfiles: ["src/go.sum"] } } });
    expect([shares("T-a").strays(["src/go.sum"]), shares("T-b").strays(["src/go.sum"])]).toEqual([
      [],
      ["src/go.sum"],
    ]);
  });
});

test("the serial lane lifts a task's surface, except under scope: task", () => {
  const contract = draftContract();
  const lifted = { ...contract.tasks[0], touched_surface: [] };
  const mayChange = (policy) => scopeOf({ contract, policy }, lifted).names("src/other.txt");
  expect([mayChange({}), mayChange({ scope: "task" })]).toEqual([true, false]);
});

describe("under scope: plan", () => {
  const { strays, judge } = termsOf(["src/a", "package.json"], { scope: "plan", protect: ["src/keep"] });

  test("a task may change the plan's paths, and what passes its forecast is noted", () => {
    const changed = ["src/a/x", "src/b/x", "web/x", "yarn.lock"];
    expect([strays(changed), judge(changed)]).toEqual([
      [],
      { outside: [], pastForecast: ["src/b/x", "web/x"] },
    ]);
  });

  test.each(["README.md", "src/keep/x", "src/.dwp/config.json", "../other/x"])(
    "%s is still not its to change",
    (path) => {
      expect(strays([path])).toEqual([path]);
    },
  );

  test("by hand, a person is only warned of a path outside the plan's, and an agent is refused", () => {
    expect(judge(["README.md"], false)).toEqual({ outside: ["README.md"], pastForecast: [] });
    expect(judge(["README.md"])).toBeInstanceOf(Refusal);
  });
});
