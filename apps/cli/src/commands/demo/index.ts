import { copyFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { explained, isDirectory, listDir } from "@dwp/io";
import { locatePlan } from "@dwp/ledger";
import { countOf, Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { defineCommand, type Outcome } from "../../shell/command.ts";
import { gatherEvidence } from "./evidence.ts";
import { Stage } from "./stage.ts";
import { landResult, runDrill, setScene, workByHand } from "./story.ts";

const REPORT = "report.html";

export const command = defineCommand({
  summary: "Watch a real plan run to its end in a scratch repository; no account is needed",
  options: { dir: { value: "DIR", help: "make the repository in this new or empty folder, and keep it" } },
  async run({ dir }, session) {
    const kept = dir === undefined ? undefined : emptyFolder(resolve(session.cwd, dir));
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), "dwp-demo-")));
    const curtain = new AbortController();
    const signal = AbortSignal.any([session.interruption(), curtain.signal]);
    // A reader that leaves early, such as `head`, ends the show.
    process.stdout.on("error", () => curtain.abort());
    const stage = new Stage(kept ?? join(scratch, "repo"), join(scratch, "home"), session, signal);
    try {
      return await play(stage, dir);
    } finally {
      curtain.abort();
      await stage.allEnded();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    }
  },
});

async function play(stage: Stage, dir: string | undefined): Promise<Outcome> {
  stage.say("A plan of five tasks with real tests, in a scratch git repository.\n");
  await setScene(stage);
  await workByHand(stage);
  stage.say();
  await runDrill(stage);
  stage.say();
  await landResult(stage);

  const planDir = locatePlan(undefined, stage.root, stage.env);
  const evidence = gatherEvidence(planDir);
  const { gates, packets, epochs } = evidence;
  const counts = [
    countOf(gates.length, "gate run"),
    countOf(packets.length, "handoff packet"),
    countOf(epochs.filter(({ lead }) => lead !== null).length, "lead"),
  ];
  const next =
    dir === undefined
      ? "Next: dwp demo --dir DIR keeps this repository to look at. In your own: dwp init"
      : `Next: cd ${shellWord(dir)} && dwp status`;
  const where = dir === undefined ? "" : ` in ${join(planDir, "analysis_results")}`;
  const written = join(planDir, REPORT);
  const report = dir === undefined ? keptCopyOf(written) : written;
  return {
    text: `\nOn record${where}: ${counts.join(", ")}.\nThe report, for a browser: ${report}\n${next}`,
    json: { repository: dir === undefined ? null : stage.root, report, ...evidence },
  };
}

/** The scratch repository is about to be deleted. */
function keptCopyOf(report: string): string {
  const copy = join(mkdtempSync(join(tmpdir(), "dwp-demo-")), REPORT);
  copyFileSync(report, copy);
  return copy;
}

function emptyFolder(path: string): string {
  if (existsSync(path) && !(isDirectory(path) && listDir(path).length === 0)) {
    throw new Refusal({
      code: "path_taken",
      message: `${path} is not an empty folder, and the demo overwrites nothing.`,
      next: "Pass --dir with a new or empty one.",
    });
  }
  explained("write", path, () => mkdirSync(path, { recursive: true }));
  return realpathSync(path);
}
