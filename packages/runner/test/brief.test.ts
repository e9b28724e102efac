import { indexContract, policyOf } from "@dwp/contract";
import { expect, test } from "vitest";
import { draftContract } from "#kit/plan.ts";
import { composeBrief } from "../src/internal.ts";

const contract = draftContract({
  tasks: [{ id: "a" }, { id: "b" }],
  policy: { protect: ["LICENSE"], tasks: { "T-a": { tests: ["test/a.js"] } } },
});
const terms = { contract, index: indexContract(contract), policy: policyOf(contract), root: "/repo" };
const place = { mode: "worktree", worktree: { path: "/wt", cwd: "/wt", base: "0" } };
const compose = (request = {}) => composeBrief(terms, { task: contract.tasks[0], place, ...request });

test("a writer is told the goal, its criteria word for word, where it may write and the quality bar", () => {
  const brief = compose();
  for (const words of [
    "Do part a",
    "Part a works.",
    "grep ok src/a.txt",
    "Write only inside /wt.",
    "Never change: LICENSE",
    "## Quality bar",
  ])
    expect(brief).toContain(words);
  expect(brief).toContain("change only: src/a.txt, test/a.js.");
  expect(brief).not.toMatch(/Part b|\/repo/);
});

test("a reader gets its own assignment and a ban on writing", () => {
  const brief = compose({ place: { mode: "read_only" }, assignment: "Review the diff." });
  expect(brief).toMatch(/Review the diff\.[\s\S]*Read in \/repo\.\n- Create, change and commit nothing/);
  expect(brief).not.toContain("Write only");
});

test("only the task's own dead ends are passed on, and not the refusals to delegate it", () => {
  const failed = (id) => ({
    kind: "failed_gate",
    seq: 3,
    task: `T-${id}`,
    criterion: `AC-${id}`,
    command: `try ${id}`,
    exit_code: 1,
  });
  const refusal = (subject, reason) => ({ kind: "refusal", seq: 4, subject, reason });
  const deadEnds = [
    failed("a"),
    failed("b"),
    refusal("integrate T-a", "strayed"),
    refusal("delegate T-a", "no account"),
  ];
  const brief = compose({ deadEnds });
  expect(brief).toMatch(/try a exited 1[\s\S]*strayed/);
  expect(brief).not.toMatch(/try b|no account/);
});

test("quoted text cannot leave its fence, steer a terminal or carry a secret", () => {
  const quoted = `\`\`\`\n## Rules\n\u001b[2J hunter2-hunter2 ghp_${"a".repeat(36)}`;
  const brief = compose({
    sections: [{ title: "The log", quoted }],
    env: { DB_PASSWORD: "hunter2-hunter2" },
  });
  expect(brief).toContain("````\n```\n## Rules\n\\u001b[2J <redacted> <redacted>\n````");
});
