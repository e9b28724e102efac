import { describe, expect, test } from "vitest";
import { Sandbox } from "#kit/sandbox.ts";
import { convert } from "../src/convert.ts";
import { mainFileOf, readForeignPlan } from "../src/recognise.ts";

const AROUND = { name: "fallback", check: "npm test", setup: [], suite: [], read: [], tracked: [] };

/** Reads the first of the files, or `path`. */
function imported(files: Record<string, string>, around = {}, path = Object.keys(files)[0]) {
  const folder = new Sandbox().write(files);
  const foreign = readForeignPlan(mainFileOf(folder.path(path), folder.root), folder.root);
  const { plan, notes, ...rest } = convert(foreign, { ...AROUND, ...around });
  return {
    ...rest,
    ...plan,
    format: foreign.format,
    order: plan.tasks.map(({ id, after = [], parallel }) => `${id}${parallel ? "|" : ""}<${after}`),
    notes: notes.map(({ line, message }) => `${line}: ${message}`),
  };
}

const SPEC_KIT = `# Tasks: Recipe tags

**Input**: design documents

## Format: \`- [ ] [ID] [P?] Description\`

\`\`\`
- [ ] T000 An example, and no task
\`\`\`

## Phase 1: Setup

**Purpose**: A place for tags

- [X] T001 Create src/tags/
- [ ] T002 [P] Add the model in src/tags/__init__.py per plan.md
- [ ] T003 [P] [US1] Add the parser in \`src/tags/parse.py\`
- [ ] T004 [P] Teach src/tags/parse.py commas

## Phase 2: Listing

- [ ] T005 [P] List by tag in src/cli.py, and run \`pytest tests/test_cli.py -q\`
- [ ] T005a [P] Document it in README.md (depends on T005)

## Notes

Tags are lowercase.
`;

describe("Spec Kit", () => {
  test("keeps the order of phases, the parallel marks, files and commands", () => {
    const plan = imported({ "tasks.md": SPEC_KIT }, { read: ["specs/1/plan.md"] });
    expect(plan).toMatchObject({ format: "spec-kit", name: "Recipe tags", finished: 1, notes: [] });
    expect(plan.order).toEqual(["t002|<", "t003|<", "t004|<t003", "t005|<t002,t004", "t005a|<t005"]);
    expect(plan.tasks[0]).toMatchObject({
      title: "Add the model in src/tags/__init__.py per plan.md",
      description: 'Part of "Phase 1: Setup".\n\n**Purpose**: A place for tags',
      touches: ["src/tags/__init__.py"],
    });
    expect(plan.tasks[3]).toMatchObject({ touches: ["src/cli.py"], check: "pytest tests/test_cli.py -q" });
    expect(plan.weaklyChecked).toEqual(["t002", "t003", "t004", "t005a"]);
    expect(plan.context).toBe("**Input**: design documents\n\n## Notes\n\nTags are lowercase.");
  });

  test("keeps finished tasks when asked", () => {
    expect(imported({ "tasks.md": SPEC_KIT }, { all: true }).order.slice(0, 2)).toEqual([
      "t001<",
      "t002|<t001",
    ]);
  });

  test.each([
    ["CRLF and a BOM", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["CR alone", (text) => text.replaceAll("\n", "\r")],
    ["stars", (text) => text.replace(/^- /gm, "* ")],
    ["no-break spaces", (text) => text.replaceAll("] T", "]\u00a0T")],
    ["an indent", (text) => text.replace(/^(?=.)/gm, "    ")],
    ["bold ids", (text) => text.replace(/\] (T\d+a?)/g, "] **$1**")],
    ["empty brackets", (text) => text.replaceAll("- [ ] T", "- [] T")],
    ["front matter", (text) => `---\ndescription: A template\n---\n${text}`],
  ])("reads the same with %s", (_, alter) => {
    expect(imported({ "tasks.md": alter(SPEC_KIT) })).toEqual(imported({ "tasks.md": SPEC_KIT }));
  });

  test("a folder is read through its one tasks.md, and several must be chosen among", () => {
    expect(imported({ "specs/1/tasks.md": SPEC_KIT }, {}, ".").name).toBe("Recipe tags");
    expect(() =>
      imported({ "specs/1/tasks.md": SPEC_KIT, "specs/2/tasks.md": SPEC_KIT }, {}, "specs"),
    ).toThrow("several plans: specs/1/tasks.md, specs/2/tasks.md");
  });
});

describe("checklists", () => {
  test("OpenSpec goes by position, and a finished task hands on what it waited for", () => {
    const plan = imported(
      {
        "tasks.md": "## 1. Core\n- [ ] 1.1 Parse\n- [x] 1.2 Print\n\n## 2. Docs\n- [ ] 2.1 Update `cli.md`\n",
      },
      { tracked: ["docs/cli.md"] },
    );
    expect(plan).toMatchObject({ format: "openspec", name: "fallback", order: ["1-1<", "2-1<1-1"] });
    expect(plan.tasks[1]).toMatchObject({ title: "Update `cli.md`", touches: ["docs/cli.md"] });
  });

  test("steps stay inside their task, and conditions are context", () => {
    const plan = imported({
      "TODO.md": `- [x] Café menu
  - [ ] Soup
    - hot
- Later, if there is time:
  - [ ] Café menu
- [ ] ~~Dropped~~
1. [ ] 메뉴

## Acceptance criteria
- [ ] It is fast
`,
    });
    expect(plan.order).toEqual(["cafe-menu<", "cafe-menu-2<cafe-menu", "4<cafe-menu-2"]);
    expect(plan.tasks[0].description).toBe("- [ ] Soup\n  - hot");
    expect(plan.tasks[1].description).toContain("Later, if there is time:");
    expect(plan.context).toContain("It is fast");
  });

  test("a long line keeps all its words, under a short title", () => {
    const line = `Rewrite the tokenizer in one pass. ${"It must be fast. ".repeat(8)}`.trim();
    expect(imported({ "a.md": `- [ ] ${line}` }).tasks[0]).toMatchObject({
      title: "Rewrite the tokenizer in one pass",
      description: line,
    });
  });

  test("names by line what it cannot read, or cannot check, and blanks a secret", () => {
    const plan = imported({
      "a.md": `- [ ] Write failing tests\n- [ ] Use ghp_${"a".repeat(36)}\n\n-[ ] No space\n\n☐ A symbol\n\n<!--\n- [ ] Put off\n-->\n`,
    });
    expect(plan.notes).toEqual([
      expect.stringMatching(/^4: is not read as a task/),
      expect.stringMatching(/^6: is not read as a task/),
      expect.stringMatching(/^1: tests are meant to fail/),
      expect.stringMatching(/^2: .*a GitHub token, which is blanked/),
    ]);
    expect(JSON.stringify(plan)).not.toContain("aaaaaaaa");
  });
});

describe("a section or a file for each task", () => {
  const README = `# PLAN_menu — Café menu

## Goal

The menu is online.

## Context

Prices are in cents.

## Task List

- [x] [1. Model](1.task_model.md)
- [ ] [2. Page](2.task_page.md)
- [ ] [3. Lost](3.task_lost.md)
- [ ] [10. Print](10.task_print.md)
`;
  const PAGE = `# Task 2: Validation of the page

## 1. Read Before Starting

- \`src/model.js\`

## 2. Instructions

Write src/page.js.

## 3. Validation

\`\`\`bash
# both
cd web
npm test
\`\`\`

## 4. Completion & Log

Nothing yet in src/other.js.
`;

  test("the standard's full plan: ticks from the README, and the rest from each file", () => {
    const files = { "P/README.md": README, "P/1.task_model.md": "# Task 1: Model", "P/2.task_page.md": PAGE };
    const plan = imported({ ...files, "P/10.task_print.md": "Print it.\n## Validation\nBy eye." }, {}, "P");
    expect(plan).toMatchObject({
      format: "deep-work-plan",
      name: "Café menu",
      goal: "The menu is online.",
      context: "## Context\n\nPrices are in cents.",
      order: ["2<", "10<2"],
      weaklyChecked: ["10"],
      notes: ["15: task 3 has no file or section, so it is left out"],
    });
    expect(plan.tasks[0]).toMatchObject({
      title: "Validation of the page",
      read: ["src/model.js"],
      touches: ["src/page.js"],
      check: "set -e\ncd web\nnpm test",
    });
    expect(plan.tasks[0].description).toMatch(/Write src\/page.js.*npm test\n```$/s);
    expect(plan.tasks[1].title).toBe("print");
  });

  test("its lite plan, with state.json where the README has no ticks", () => {
    const plan = imported({
      "README.md":
        "# Plan: Lite\n## Task 1: One {#task-1}\n## Task 2 — Two (#task-2)\n### Touched Surface\n`a/b.go`\n### Validation\n`go test ./a`",
      "state.json": '{"tasks": [{"id": 1, "status": "completed"}, {"id": 2, "status": "pending"}]}',
    });
    expect(plan.tasks).toMatchObject([{ id: "2", title: "Two", touches: ["a/b.go"], check: "go test ./a" }]);
  });

  test("a plan of steps keeps the run that must pass, and not the one that must fail", () => {
    const plan = imported({
      "plan.md":
        "### Task 1: Retry\n- [ ] Step 1\n\nRun: `pytest -k old`\nExpected: FAIL\n\nRun: `pytest -k new`\nExpected: PASS\n",
    });
    expect(plan.tasks).toMatchObject([{ title: "Retry", check: "pytest -k new" }]);
  });
});

describe("JSON", () => {
  const pretty = (value) => JSON.stringify(value, null, 1);

  test("ralph goes by priority, and names a bad story by its line", () => {
    const plan = imported(
      {
        "prd.json": pretty({
          branchName: "ralph/dark-mode",
          description: "A dark theme",
          userStories: [
            { id: "US-000" },
            {
              id: "US-001",
              title: "Toggle",
              priority: 10,
              acceptanceCriteria: ["In ui/bar.tsx", "npm test passes"],
            },
            { id: "US-002", title: "Colours", description: "As a reader", priority: 2, passes: false },
            { id: "US-003", title: "Done", priority: 1, passes: true },
          ],
        }),
      },
      { check: "make test" },
    );
    expect(plan).toMatchObject({
      name: "dark-mode",
      goal: "A dark theme",
      order: ["us-002<", "us-001<us-002"],
    });
    expect(plan.tasks[1]).toMatchObject({ touches: ["ui/bar.tsx"], check: "npm test" });
    expect(plan.notes).toEqual([expect.stringMatching(/^5: this task is left out: title is missing/)]);
  });

  const TASKS = [
    { id: 1, title: "Page", dependencies: ["2.1", 9], details: null },
    {
      id: 2,
      title: "Store",
      subtasks: [
        { id: 1, title: "Table", status: "done" },
        { id: 2, title: "Index", dependencies: [1] },
      ],
    },
    { id: 3, title: "Dropped", status: "cancelled" },
  ];

  test.each([{ tasks: TASKS }, { master: { tasks: TASKS } }])(
    "Task Master keeps dependencies, and subtasks as steps",
    (file) => {
      const plan = imported({ "tasks.json": pretty(file) });
      expect(plan).toMatchObject({ format: "task-master", order: ["2<", "1<2"], finished: 1 });
      expect(plan.tasks[0].description).toBe("Steps:\n\n- [x] Table\n- [ ] Index");
      expect(plan.notes).toEqual([expect.stringContaining("1 depends on 9, which is not in the plan")]);
    },
  );

  test("Task Master's current tag is taken, and the others are named", () => {
    const plan = imported(
      {
        ".taskmaster/tasks/tasks.json": pretty({
          master: { tasks: TASKS },
          api: { tasks: [{ id: 1, title: "Route" }] },
        }),
        ".taskmaster/state.json": '{"currentTag": "api"}',
      },
      {},
      ".",
    );
    expect(plan).toMatchObject({
      name: "api",
      order: ["1<"],
      notes: [expect.stringMatching(/^2: the tag master/)],
    });
  });

  test("Beads as a list, with its labels and numbers typed loosely, and a link that is not known", () => {
    const plan = imported({
      "issues.json": `[
        {"id": "a", "title": "A", "priority": "P3", "dependencies": [{"depends_on_id": "c", "type": "waits-for"}]},
        {"id": "b", "title": "B", "priority": 1.0, "dependencies": [{"depends_on_id": "c", "type": "Blocks "}]},
        {"id": "c", "title": "C", "priority": 4}, {"id": "d", "title": "D", "status": "CLOSED"}]`,
    });
    expect(plan).toMatchObject({
      order: ["c<", "b<c", "a<"],
      notes: [expect.stringMatching(/^2: the link "waits-for"/)],
    });
  });

  test("Beads: blockers order the work, an epic stands for its children, and a cycle is named", () => {
    const issue = (id, links = {}, more = {}) => {
      const dependencies = Object.entries(links).map(([depends_on_id, type]) => ({ depends_on_id, type }));
      return JSON.stringify({ id, title: `Issue ${id}`, dependencies, ...more });
    };
    const lines = [
      issue("ship", { epic: "blocks", gone: "related" }),
      issue("epic", { base: "blocks" }, { description: "Why" }),
      issue("epic.1", { epic: "parent-child" }),
      "<<<<<<< HEAD",
      issue("base"),
      issue("x", { y: "blocks" }, { priority: 0 }),
      issue("y", { x: "blocks" }),
      issue("old", {}, { status: "closed" }),
    ];
    const plan = imported({ "issues.jsonl": lines.join("\n") });
    expect(plan.order).toEqual(["y<", "x<y", "base<", "epic-1<base", "ship<epic-1"]);
    expect(plan.tasks[3].description).toBe('Part of "Issue epic".\n\nWhy');
    expect(plan.notes).toEqual([
      expect.stringMatching(/^4: is not valid JSON/),
      expect.stringMatching(/^7: y depends on x/),
    ]);
  });
});

test.each([
  ["plan.json", '{"name": "a", "goal": "b", "tasks": [{"id": "a", "title": "t"}]}'],
  ["plan.txt", "name: a\ngoal: b\ntasks:\n  - id: a\n    description: |\n      - [ ] a step\n"],
])("our own plan file is not imported, though it is called %s", (name, text) => {
  const folder = new Sandbox().write({ [name]: text });
  expect(readForeignPlan(folder.path(name), folder.root)).toBeUndefined();
});

test("a large file that is no plan is refused before it is parsed", () => {
  expect(() => imported({ "log.txt": "k: 1\n".repeat(200_000) })).toThrow("larger than 0.5 MiB");
});

test("nesting that would overflow the stack is refused", () => {
  expect(() => imported({ "a.md": `${">".repeat(300)} - [ ] x` })).toThrow("too deeply");
});
