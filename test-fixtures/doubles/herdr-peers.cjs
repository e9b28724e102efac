// A double of `herdr-peers` (protocol 1), which needs a running Herdr. `#kit/herdr.ts` sets it up.
const { execFileSync } = require("node:child_process");
const { appendFileSync, existsSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { parseArgs } = require("node:util");

const { env } = process;
const file = (name) => join(env.HERDR_DOUBLE_DIR, name);
const readJson = (name) => (existsSync(file(name)) ? JSON.parse(readFileSync(file(name), "utf8")) : {});
const panes = readJson("panes.json");

const VERBS = { ask, cancel, lead, log, notify, status, wait };
const VALUED = ["lanes", "pane", "plan", "reason", "succession", "timeout", "worktree"];
const SWITCHES = ["json", "open", "version"];

function main(args) {
  appendFileSync(file("calls.ndjson"), `${JSON.stringify(args)}\n`);
  const options = Object.fromEntries([
    ...VALUED.map((name) => [name, { type: "string" }]),
    ...SWITCHES.map((name) => [name, { type: "boolean" }]),
  ]);
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [verb, ...words] = positionals;
  if (values.version) return console.log("herdr-peers 1.0.0 (protocol 1)");
  return VERBS[verb] ? VERBS[verb](words, values) : fail(2, `unknown verb ${verb}`);
}

function status([peer]) {
  const seen = sighting(peer);
  console.log(JSON.stringify({ peer, ...seen }));
  if (seen.state === "unreachable") process.exitCode = 1;
}

function latestLines() {
  const lines = readFileSync(file("log.ndjson"), "utf8").split("\n").filter(Boolean).map(JSON.parse);
  return [...new Map(lines.map((line) => [`${line.role} ${line.id}`, line])).values()];
}

function log(_, { open }) {
  for (const line of latestLines()) if (!open || line.state === "launched") console.log(JSON.stringify(line));
}

function note(line) {
  appendFileSync(file("log.ndjson"), `${JSON.stringify(line)}\n`);
}

function ask([target, text], { worktree, ...flags }) {
  ownAddress(flags);
  if (Number(env.HERDR_PEERS_DEPTH) >= 1) fail(3, "a delegate may not ask");
  if (Buffer.byteLength(text) > 16_384) fail(4, "the message is too long");
  if (sighting(target).state === "blocked") fail(4, "the peer is blocked");
  if (!panes[target]) fail(1, "send failed");
  const id = String(latestLines().length + 1).padStart(26, "0");
  note({ id, role: "caller", state: "launched", target, task: env.DWP_TASK, worktree });
  // The peer is a script, and it does all its work at once.
  const { agent } = panes[target];
  if (agent)
    writeFileSync(file(`reply-${id}.txt`), execFileSync("/bin/sh", ["-c", agent], { cwd: worktree }));
  console.log(id);
}

function notify([target, text], flags) {
  const self = ownAddress(flags);
  if (sighting(target).state === "blocked") fail(4, "the peer is blocked");
  if (!panes[target]) fail(1, "send failed");
  appendFileSync(file(`screen-${target}.txt`), `${text === "-" ? readFileSync(0, "utf8") : text}\n`);
  const id = String(latestLines().length + 1).padStart(26, "0");
  note({ id, role: "notifier", state: "sent", self, target, ts: new Date().toISOString() });
  console.log(id);
}

function openAsk(id) {
  const line = latestLines().find((one) => one.id === id) ?? fail(2, "not this pane's ask");
  return line.state === "launched" ? line : fail(3, "the ask is closed");
}

function wait([id], { timeout = 600 }) {
  const line = openAsk(id);
  setTimeout(fail, timeout * 1000, 5, "timed out; the ask stays open");
  setInterval(() => {
    if (!existsSync(file(`reply-${id}.txt`))) return;
    note({ ...line, state: "completed" });
    process.stdout.write(readFileSync(file(`reply-${id}.txt`)), () => process.exit(0));
  }, 20);
}

function cancel([id], { reason }) {
  note({ ...openAsk(id), state: "cancelled", reason });
  console.log(`cancelled ${id} (caller)`);
}

function lead([verb, target], flags) {
  const leads = readJson("leads.json");
  const stored = leads[flags.plan ?? fail(2, "no plan id")];
  if (verb === "show") return showLead(stored, flags);

  const me = ownAddress(flags);
  const before = stored?.record ?? { lead: null, epoch: 0 };
  const [via, change] = leadStep(verb, before, me, target, flags.reason);
  const listed = (name) =>
    (flags[name]?.split(",") ?? change[name] ?? before[name]).filter((peer) => peer && peer !== change.lead);
  const record = {
    schema: "herdr-peers/lead-v1",
    plan: flags.plan,
    lead: change.lead,
    epoch: before.epoch + (via === "refresh" ? 0 : 1),
    succession: listed("succession"),
    lanes: listed("lanes"),
    updated_at: `${new Date().toISOString().slice(0, 19)}Z`,
    repo_root: null,
  };
  writeFileSync(file("leads.json"), JSON.stringify({ ...leads, [flags.plan]: { record, via } }));

  const told = new Set([
    ...record.lanes,
    ...record.succession,
    record.lead,
    via === "takeover" && before.lead,
  ]);
  const recipients = [...told].filter((peer) => peer && peer !== me);
  const failed = recipients.filter((peer) => !["working", "idle", "done"].includes(sighting(peer).state));
  if (failed.includes(record.lead)) fail(1, "the new lead was not notified");
  console.log(
    `${via}: plan ${record.plan}; lead notice sent to ${recipients.length - failed.length}, failed ${failed.length}`,
  );
}

function leadStep(verb, { lead: leader, succession }, me, target, reason) {
  if (verb === "claim" && leader === null) return ["claim", { lead: me, succession: [], lanes: [] }];
  if (verb === "takeover") {
    const rank = succession?.indexOf(me) ?? -1;
    if (rank < 0) fail(4, "this pane is not in the succession");
    if (!succession.slice(0, rank).every((peer) => isGone(peer, reason)))
      fail(4, "an earlier successor is alive");
    if (!isGone(leader) && !reason) fail(4, "the lead is alive");
    return ["takeover", { lead: me, succession: succession.slice(rank + 1) }];
  }
  if (leader !== me) fail(4, "this pane does not lead the plan");
  return verb === "claim" ? ["refresh", { lead: me }] : [verb, { lead: target ?? null }];
}

function showLead(stored, { json }) {
  const { record, via } = stored ?? process.exit(7);
  const text = `${record.plan}  lead=${record.lead ?? "none (released)"}  epoch=${record.epoch}  via=${via}  updated=${record.updated_at}`;
  console.log(json ? JSON.stringify(record) : text);
}

function ownAddress({ pane = env.HERDR_PANE_ID }) {
  if (env.HERDR_ENV !== "1") fail(6, "not inside Herdr");
  return panes[`local:${pane}`] ? `local:${pane}` : fail(6, `pane ${pane} is not this process's`);
}

function sighting(peer) {
  return { state: "unreachable", screen: "none", ...panes[peer] };
}

function isGone(peer, weakWillDo) {
  const { state, screen } = sighting(peer);
  const isLimited = screen === "usage_limit" && (weakWillDo || ["blocked", "unknown"].includes(state));
  return isLimited || ["unreachable", "no_agent"].includes(state);
}

function fail(exitCode, message) {
  console.error(`herdr-peers: ${message}`);
  process.exit(exitCode);
}

main(process.argv.slice(2));
