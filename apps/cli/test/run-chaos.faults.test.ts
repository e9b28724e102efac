import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isProcessAlive } from "@dwp/io/process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findProgram } from "#kit/programs.ts";
import { until } from "#kit/sandbox.ts";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";

/** `CHAOS_SEEDS=1,2,3` tries others. */
const SEEDS = (process.env.CHAOS_SEEDS ?? "790").split(",").map(Number);

/** Four chains of five, with every fourth task in the serial lane. */
const TASKS = Array.from({ length: 20 }, (_, at) => ({
  id: `t${at}`,
  parallel: at % 4 !== Math.floor(at / 4),
  after: at < 4 ? [] : [`t${at - 4}`],
  touches: [`src/t${at}.txt`, `src/t${at}/`],
}));

/**
 * It notes whether an earlier agent of its task is still alive, and takes long enough to be killed at work. Each turn
 * writes words of its own, lists them once they are written, and treats git in one of seven untidy ways.
 */
const AGENT = `for pid in $(cat "$DESK/$DWP_TASK".*.pid); do
  case $pid:$(ps -o stat= -p $pid) in $$:* | *: | *Z*) ;; *) mark two-in-one-checkout;; esac
done
write() { mkdir -p "$(dirname "src/$name/$turn$1")"; echo "<$DWP_PANE$1>" > "src/$name/$turn$1"; echo "<$DWP_PANE$1>" >> "$DESK/written"; }
commit() { git add -A; git commit -qm work; }
write .txt; sleep 0.2
case $(( (\${name#t} + turn) % 7 )) in
  0) solve; commit;;
  1) git checkout -qb "feature-$turn"; solve;;
  2) solve; commit; git checkout -q main;;
  3) git stash -qu; solve;;
  4) commit; git reset -q --hard HEAD~; git clean -qfd; solve;;
  5) write /page.html; git init -q "src/$name/$turn"; solve;;
  6) write .log; solve;;
esac; exit 0`;

/**
 * Stands for git. The lead's calls are counted, and those that are listed die: before their work, after it, or in it.
 * So does every third that has moved the plan's branch, since a draw would seldom hit one.
 */
const MORTAL_GIT = `#!/bin/sh
[ -z "$DWP_TASK" ] || exec "$REAL_GIT" "$@"
case "$*" in *update-ref?refs/heads/dwp/*/main?*)
  echo >> "$DESK/moves"
  [ $(( $(wc -l < "$DESK/moves") % 3 )) != 2 ] || { "$REAL_GIT" "$@"; kill -KILL $$; };;
esac
echo >> "$DESK/git-calls"
fate="$DESK/fates/$(wc -l < "$DESK/git-calls" | tr -d ' ')"
[ -e "$fate" ] || exec "$REAL_GIT" "$@"
echo "$*" >> "$DESK/git-deaths"
case $(cat "$fate") in
  after) "$REAL_GIT" "$@";;
  locked) [ -z "$GIT_INDEX_FILE" ] || touch "$GIT_INDEX_FILE.lock"
    for word; do case $word in refs/heads/dwp/*/[mT]*) [ ! -d ".git/\${word%/*}" ] || touch ".git/$word.lock";; esac; done;;
esac
kill -KILL $$`;

/** Each blow falls after so many more events and milliseconds. */
const blow = fc.record({
  victim: fc.constantFrom("lead", "lead", "lane"),
  events: fc.noBias(fc.integer({ min: 0, max: 30 })),
  delay: fc.noBias(fc.integer({ min: 0, max: 60 })),
  withStandby: fc.boolean(),
  person: fc.constantFrom("edits", "commits", "switches", "stashes"),
});
const gitDeath = fc.tuple(
  fc.noBias(fc.integer({ min: 20, max: 1200 })),
  fc.constantFrom("before", "after", "locked"),
);

/** The person goes on working. Gives what they wrote. */
function playPerson(repo, deed, round) {
  const words = `<person ${round}>`;
  if (deed === "switches") repo.git("switch", "-qc", `mine-${round}`);
  repo.write({ [`notes-${round}.md`]: words });
  if (deed === "commits") repo.commit();
  if (deed === "stashes") repo.git("stash", "-qu");
  return words;
}

const checkoutOf = (repo) =>
  [["status", "--porcelain", "--branch"], ["reflog"], ["stash", "list"], ["config", "--local", "--list"]].map(
    (args) => repo.git(...args),
  );

test.each(SEEDS)(
  "a plan of 20 tasks survives killed lanes, leads and gits, untidy agents and a busy person (seed %i)",
  { timeout: 900_000 },
  async (seed) => {
    const plan = await swarmPlan({
      files: { ".gitignore": ".dwp/*\n!.dwp/config.json\n*.log\n" },
      tasks: TASKS,
      contract: { scheduling: { max_retries_per_gate: 20, max_adaptations_per_task: 20 } },
      agents: { ada: AGENT, bob: AGENT },
    });
    const { repo, desk } = plan;
    const fates = fc.sample(gitDeath, { seed, numRuns: 25 }).map(([call, fate]) => [`fates/${call}`, fate]);
    chmodSync(desk.write({ "bin/git": MORTAL_GIT, ...Object.fromEntries(fates) }).path("bin/git"), 0o755);
    const run = (...args) =>
      plan.run(args, { PATH: `${desk.path("bin")}:${process.env.PATH}`, REAL_GIT: findProgram("git") });
    const eventCount = () => repo.read(plan.journal).split("\n").length;
    const liveAgent = () =>
      plan
        .turns()
        .map((turn) => plan.pidOf(turn.split(" ")[0]))
        .findLast((pid) => isProcessAlive(pid));
    const record = `${plan.dir}/.lead/record.json`;
    const leads = (pid) => repo.has(record) && repo.read(record).match(`"lead": ".*-${pid}"`);

    let lead = run();
    let standby: typeof lead | undefined;
    /** A lead whose git dies outside any step gives up. The next run must then need nobody. */
    async function hasFinished() {
      if (lead.exitCode === null) return false;
      const { exitCode, stdout, stderr } = await lead;
      if (exitCode === 0) return true;
      expect(`${exitCode} ${stderr}\n${stdout}`).toMatch(/^1 .*ERROR: git \S+ was killed/s);
      standby?.kill("SIGKILL");
      await standby;
      [lead, standby] = [run(), undefined];
      return false;
    }
    async function untilFinishedOr(isDue) {
      while (!(await hasFinished()) && !isDue()) await until(() => lead.exitCode !== null || isDue());
      return lead.exitCode === 0;
    }

    const struck = { lead: 0, lane: 0 };
    const persons = [];
    let asLeft: string[] | undefined;
    for (const [round, { victim, events, delay, withStandby, person }] of fc
      .sample(blow, { seed, numRuns: 12 })
      .entries()) {
      if (await untilFinishedOr(() => leads(lead.pid) && plan.turns().length > 0)) break;
      expect(checkoutOf(repo)).toEqual(asLeft ?? expect.anything());
      persons.push(playPerson(repo, person, round));
      // A draft that they never finish, so that no run may switch their checkout.
      asLeft = checkoutOf(repo.write({ "draft.md": `<draft ${round}>` }));
      const due = eventCount() + events;
      standby = victim === "lead" && withStandby ? run("--standby") : undefined;
      if (await untilFinishedOr(() => eventCount() >= due)) break;
      await sleep(delay);
      if (await untilFinishedOr(() => victim === "lead" || liveAgent())) break;
      const target = victim === "lead" ? lead.pid : liveAgent();
      if (!target || spawnSync("kill", ["-KILL", String(target)]).status !== 0) continue;
      struck[victim] += 1;
      if (victim === "lane") continue;
      await lead;
      // A standby that came after the release would wait for the next lead.
      const takesOver = standby && [lead, standby].some(({ pid }) => leads(pid));
      if (!takesOver) standby?.kill("SIGKILL");
      [lead, standby] = [takesOver ? standby : run(), undefined];
    }
    while (!(await hasFinished())) await lead;
    // A git may have died in the last tidying. What it left in a lane, such as a stash, the next run saves.
    expect((await plan.run([])).exitCode).toBe(0);

    expect(struck.lead).toBeGreaterThan(0);
    expect(struck.lane + struck.lead).toBeGreaterThan(4);
    expect(desk.read("git-deaths").split("\n").length).toBeGreaterThan(10);
    expect(plan.events().filter(({ type }) => type === "intervention")).toEqual([]);
    const ids = TASKS.map(({ id }) => `T-${id}`).sort();
    expect(plan.merged().sort()).toEqual(ids);
    expect(repo.git("log", "--format=%s", "--grep=^Merge branch", PLAN_BRANCH)).toBe("");
    expect(
      plan
        .statements("done")
        .map(({ task }) => task)
        .sort(),
    ).toEqual(ids);
    expect(desk.has("two-in-one-checkout")).toBe(false);

    expect(checkoutOf(repo)).toEqual(asLeft);
    const history = (...refs) => repo.git("log", "--patch", "-m", "--format=", ...refs);
    const onDisk = (folder) =>
      spawnSync("grep", ["-rhs", "--exclude-dir=.git", "--exclude-dir=.dwp", "^<", folder]).stdout;
    const everything = [
      history("--all", ...repo.git("stash", "list", "--format=%H").split("\n").filter(Boolean)),
      onDisk(repo.root),
      onDisk(plan.env.XDG_STATE_HOME),
    ].join();
    const written = [...desk.read("written").trim().split("\n"), ...persons];
    expect(written.filter((words) => !everything.includes(words))).toEqual([]);
    expect(history(PLAN_BRANCH)).not.toMatch(/<person|<draft|\.log>/);

    repo.git("stash", "-qu");
    repo.git("switch", "-q", PLAN_BRANCH);
    expect((await plan.dwp(["verify", "--complete", "--rerun"])).exitCode).toBe(0);
    await until(() => !execFileSync("ps", ["-Ao", "args"], { encoding: "utf8" }).includes(desk.root));
  },
);
