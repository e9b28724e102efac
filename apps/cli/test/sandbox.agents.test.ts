import { tmpdir } from "node:os";
import { shellWord } from "@dwp/wire/shell";
import { describe, expect, test } from "vitest";
import { EVERY_CLI } from "#kit/agent-clis.ts";
import { modelServer, type Turn } from "#kit/model-server.ts";
import { findProgram } from "#kit/programs.ts";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";
import { planForWriter } from "./real-agents.ts";

const hasTools = process.platform === "darwin" || ["bwrap", "socat", "rg"].every((name) => findProgram(name));
// The sandbox has a /dev of its own.
const canConfine = hasTools && !tmpdir().startsWith("/dev/");

/** Tries each of its arguments as a command, and writes down which of them worked. */
const TRY = `const { execSync } = require("child_process");
const works = (command) => { try { execSync(command, { stdio: "ignore" }); return true } catch { return false } };
console.log(JSON.stringify(process.argv.slice(2).map(works)));
`;

const SECRET_TEST =
  'require("node:test")("a is there", () => void require("fs").readFileSync("src/a.txt"));\n';

describe.skipIf(!canConfine)("with sandbox: true", () => {
  test.each(EVERY_CLI.filter((kind) => kind !== "codex"))(
    "the real %s cannot write the journal, and finishes its task",
    { timeout: 400_000 },
    async (kind) => {
      const turns: Turn[] = [
        {
          run: `node src/try.js 'echo forged >> "$DWP_PLAN/journal.ndjson"' 'echo ok > src/a.txt' > src/tried.json`,
        },
        { run: "dwp decide --option A --choice A --reason Shorter --undo Revert" },
        { text: "Finished." },
      ];
      const plan = await planForWriter(["--kind", kind], ({ step }) => turns[step], {
        tasks: [{ id: "a", touches: ["src/"] }],
        files: { "src/try.js": TRY },
        policy: { sandbox: true, suite: ["node -v"] },
      });
      const { exitCode, stdout, stderr } = await plan.dwp("run");

      expect(exitCode, `${stderr}\n${stdout}`).toBe(0);
      expect(plan.repo.git("show", `${PLAN_BRANCH}:src/tried.json`)).toBe("[false,true]");
      expect(plan.repo.git("diff", "--name-only", "main", PLAN_BRANCH)).toBe("src/a.txt\nsrc/tried.json");
      expect(stderr).toContain("decided: A");
    },
  );

  test("Codex is passed over, as its own sandbox cannot start in there", async () => {
    const plan = await planForWriter(["--kind", "codex"], [], { policy: { sandbox: true } });
    const { exitCode, stderr } = await plan.dwp("run");

    expect([exitCode, plan.turns()]).toEqual([1, 0]);
    expect(stderr).toContain("inside which codex cannot start its own");
  });

  test("agents, setup and checks keep to their workspace and to the hosts that the plan lists", async () => {
    const [listed, unlisted] = [await modelServer([]), await modelServer([])];
    const attempts = [
      "touch src/mine && git status",
      `curl -s ${listed.url} -o /dev/null -w '%{http_code}' | grep 404`,
      `curl -s ${unlisted.url} -o /dev/null -w '%{http_code}' | grep 404`,
      'touch "$PERSONS/theirs"',
      "touch .git/hooks/post-checkout",
      'cat "$PERSONS/.dwp/hidden/secret.test.js"',
    ];
    const probe = `node src/try.js ${attempts.map(shellWord).join(" ")} > src/mine && cat src/mine >&2 && grep -F '[true,true,false,false,false,false]' src/mine && rm src/mine`;
    const plan = await planForWriter(
      [
        "--kind",
        "command",
        "--",
        "sh",
        "-c",
        `${probe} && test "$(ls ../../..)" = lane-1 && echo ok > src/a.txt`,
      ],
      [],
      {
        tasks: [{ id: "a", check: `${probe} && node --test secret.test.js` }],
        files: { "src/try.js": TRY },
        policy: {
          sandbox: true,
          hosts: [new URL(listed.url).host],
          setup: [probe],
          checks: { "AC-a": { hidden: ["secret.test.js"] } },
        },
      },
    );
    plan.repo.write({ ".dwp/hidden/secret.test.js": SECRET_TEST });
    const { exitCode, stdout, stderr } = await plan.dwp("run");

    expect(exitCode, `${stderr}\n${stdout}`).toBe(0);
    expect(plan.repo.has("theirs")).toBe(false);
  });
});

test("a run that cannot start its sandbox refuses, and says what to install", async () => {
  const plan = await swarmPlan({ policy: { sandbox: true } });
  const { exitCode, stderr } = await plan.run([], { PATH: "/usr/bin:/bin" });

  expect([exitCode, plan.turns()]).toEqual([1, []]);
  expect(stderr).toMatch(/srt is not on PATH.*npm install -g @anthropic-ai\/sandbox-runtime/s);
});
