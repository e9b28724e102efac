// A real process for the tests: `member.js lead|standby|race PLAN NAME URL TTL`. It prints one line for each event.
import { once } from "node:events";
import { withPlanLock } from "@dwp/io";
import { assertMayAct } from "../src/index.ts";
import { acquireLead, changeLead, openStore, standBy } from "../src/internal.ts";

const [mode, planDir, name, url, ttl] = process.argv.slice(2);
const env = { DWP_STORE: url };
const say = (line: string) => process.stdout.write(`${line}\n`);
const outcomeOf = (effect: Promise<unknown>) =>
  effect.then(
    () => "allowed",
    (error) => error.code,
  );

async function main() {
  const store = await openStore(planDir, { env, ttlSeconds: Number(ttl) || undefined });
  if (mode === "race") {
    say("ready");
    await once(process.stdin, "data");
    return say(
      await outcomeOf(changeLead(store, { verb: "takeover", epoch: 1, reason: "it crashed" }, { name })),
    );
  }
  const lead = await (mode === "lead"
    ? acquireLead(store, { name })
    : standBy(store, { name, onJoined: () => say("joined") }));
  if (!lead) return say("released");
  lead.signal.addEventListener("abort", () => say(`stopped ${lead.signal.reason.code}`));
  process.stdin.on("data", async (command) => {
    if (String(command).startsWith("lock"))
      await withPlanLock(planDir, {}, () => new Promise(() => say("locked")));
    say(`effect ${await outcomeOf(lead.assertHeld())}`);
    say(`write ${await outcomeOf(assertMayAct(planDir, lead.caller, env))}`);
  });
  say(`leads ${lead.caller.epoch}`);
}

main().catch((error) => say(`failed ${error.code} ${error.message}`));
