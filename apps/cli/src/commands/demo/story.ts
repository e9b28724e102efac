import { EventEmitter, once } from "node:events";
import { locatePlan } from "@dwp/ledger";
import type { Account } from "@dwp/pool";
import { declarePool } from "@dwp/runner/internal";
import { projectFiles, RIGHT_SLUG, WRONG_SLUG } from "./project.ts";
import type { Stage } from "./stage.ts";

const AGENT = { kind: "command", command: ["sh", "agents/scripted-agent.sh"] };
const ACCOUNTS: Account[] = [
  { name: "scripted-1", ...AGENT, env: { AGENTKIT_CAPACITY_CAP: "@scripted-1=8" } },
  { name: "scripted-2", ...AGENT },
  { name: "scripted-3", ...AGENT },
  { name: "scripted-spare", ...AGENT },
  { name: "scripted-lead", ...AGENT },
  {
    name: "scripted-reviewer",
    kind: "command",
    role: "reviewer",
    command: ["sh", "agents/scripted-reviewer.sh"],
  },
];

/** What is worth reading of a lead's output, without its time. */
const NEWS =
  /^\S+ (.*(?:leads at epoch| works | asks | replies to |hands off|accepts the|is stopped|Final Review|: done$).*)/;

/** What is said before the first line of news that matches. */
const COMMENTARY: readonly (readonly [RegExp, string])[] = [
  [/works in a lane/, "Three tasks can go at once. Each gets a lane: an agent in a checkout of its own."],
  [
    /hands off/,
    "scripted-1 sees that its quota is nearly gone. It writes a packet, a note of what is left\nto do, and a spare account carries on in the same checkout.",
  ],
  [/ asks /, "One lane needs a fact from another."],
  [/: done$/, "An agent's word closes nothing: each task is reviewed, merged and checked before it is done."],
  [/works in the serial lane/, "The last task needs all the others, and starts from their merged work."],
];

export async function setScene(stage: Stage): Promise<void> {
  stage.write(projectFiles());
  await stage.git("init", "--quiet", "--initial-branch=main");
  await stage.dwp(["init"]);
  await stage.dwp(["new", "plan.yaml"]);
  await stage.dwp(["approve", "--by", "Demo"]);
  await stage.dwp(["config", "enable", "direct"]);
  const ref = { dir: locatePlan(undefined, stage.root, stage.env), env: stage.env };
  await declarePool(ref, (pool) => ({ ...pool, accounts: ACCOUNTS }), { authority: "Demo" });
  await commit(stage, "Plan the table of contents");
}

export async function workByHand(stage: Stage): Promise<void> {
  stage.say(stage.colors.bold("1. A task is done only when dwp has run its check"));
  stage.say();
  await stage.show(["start", "slug"], /^Started.*/);
  stage.narrate("We write src/slug.js, with a bug, and say that we are done.");
  stage.write({ "src/slug.js": WRONG_SLUG });
  await stage.show(
    ["ledger", "gate", "--task", "slug", "--criterion", "slug"],
    /(?<=^\s*)[+-] 'hello.*|^RAN: exit 1/,
    { exitCode: 1 },
  );
  await stage.show(
    ["ledger", "complete", "--task", "slug"],
    /^REFUSED: T-slug is not done|(?<=^\s+)AC-slug is.*/,
    { exitCode: 4 },
  );
  stage.narrate("We fix the bug. dwp done runs the gate and completes the task in one step.");
  stage.write({ "src/slug.js": RIGHT_SLUG });
  await stage.show(["done", "slug"], /.*(passed|is done).*/);
  await commit(stage, "Turn a heading into a slug");
}

export async function runDrill(stage: Stage): Promise<void> {
  stage.say(stage.colors.bold("2. dwp run finishes the plan, with nobody at the keyboard"));
  stage.narrate(
    "Scripts stand in for the agents. Two of their accounts are capped at 8% of their quota:\nscripted-1, and scripted-lead, which belongs to the lead. We call that lead ada.",
  );
  const lead = ["run", "--as", "ada", "--lanes", "3", "--account", "scripted-lead"];
  const standby = ["run", "--as", "bea", "--standby"];
  const unsaid = new Map(COMMENTARY);
  const tell = (line: string): void => {
    const news = NEWS.exec(line)?.[1];
    if (!news) return;
    for (const [cue, words] of unsaid) if (cue.test(news) && unsaid.delete(cue)) stage.narrate(words);
    stage.quote(news);
  };

  stage.prompt(lead);
  const cues = new EventEmitter();
  const onLine = (line: string): void => {
    tell(line);
    if (/T-toc: \S+ works/.test(line)) cues.emit("last task");
  };
  const leading = stage.dwp(lead, { env: { AGENTKIT_CAPACITY_CAP: "@scripted-lead=8" }, onLine });
  await Promise.race([once(cues, "last task"), leading]);
  stage.narrate("A standby, bea, arrives. ada is nearly out of quota, and hands the plan over in mid-task.");
  stage.prompt(standby);
  const [, { stdout }] = await Promise.all([leading, stage.dwp(standby, { onLine: tell })]);
  stage.quote(stdout.split("\n")[0] as string);
}

export async function landResult(stage: Stage): Promise<void> {
  stage.say(stage.colors.bold("3. dwp land puts the result on main"));
  stage.narrate(
    "main has moved meanwhile. The work is replayed on it, one commit a task, and checked\nthere before the branch moves.",
  );
  await stage.git("switch", "--quiet", "main");
  stage.write({ "README.md": "Makes a table of contents.\n" });
  await commit(stage, "Add a README");
  await stage.show(["land"], /^Landed.*|^ {2}\w{12} .*/);
  await stage.dwp(["report"]);
}

async function commit(stage: Stage, message: string): Promise<void> {
  await stage.git("add", "--all");
  await stage.git("commit", "--quiet", "--message", message);
}
