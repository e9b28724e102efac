import { type CapturedProcess, captureProcess } from "@dwp/io/process";
import { canonicalJson, Refusal } from "@dwp/wire";
import * as z from "zod/mini";
import { planIdOf } from "../rules/caller.ts";
import { type LeadEntry, type LeadRecord, leadRecordFormat, RECORD_SCHEMA } from "../rules/record.ts";
import { denied, storeUnreachable } from "../rules/refusals.ts";
import type { Liveness } from "../rules/takeover.ts";
import type { Notices, Peers } from "./backend.ts";
import { FileBackend } from "./file.ts";
import { parseStored } from "./stored.ts";

const EXIT = { failed: 1, usage: 2, policy: 4, environment: 6, noRecord: 7 } as const;

const statusSchema = z.object({ state: z.string(), screen: z.optional(z.nullable(z.string())) });
const logLineSchema = z.object({
  id: z.optional(z.nullable(z.string())),
  role: z.string(),
  state: z.string(),
  self: z.optional(z.nullable(z.string())),
  target: z.optional(z.nullable(z.string())),
  ts: z.string(),
});

/** The record is herdr-peers' own, and changes by its verbs. The plan folder keeps the history that it lacks. */
export class HerdrBackend extends FileBackend {
  readonly peers: Peers = {
    probe: (name) => this.#probe(name),
    openAsks: (from, to) => this.#openAsks(from, to),
    lastNotices: () => this.#notices,
  };
  readonly #env: NodeJS.ProcessEnv;
  #notices: Notices = { sent: 0, failed: 0 };

  constructor(planDir: string, env: NodeJS.ProcessEnv) {
    super(planDir);
    this.#env = env;
  }

  override async readEntry(): Promise<LeadEntry | undefined> {
    const shown = await this.#lead(["show", "--json"]);
    if (shown.exitCode === EXIT.noRecord) return undefined;
    if (shown.exitCode !== 0) throw unreachable(shown);
    const record = recordIn(shown.stdout);
    const { lead, epoch, succession, lanes } = record;
    const ours = await super.readEntry();
    const known = ours?.changes.filter((change) => change.epoch <= epoch) ?? [];
    const id = canonicalJson([lead, epoch, succession, lanes]);
    if (ours?.record.epoch === epoch && ours.record.lead === lead) return { ...ours, id, record };

    // Someone used herdr-peers directly, so only the last step is known.
    const via = await this.#via();
    const previous = ours?.record.epoch === epoch - 1 ? ours.record.lead : null;
    const changes =
      via === "refresh" ? known : [...known, { epoch, via, lead, previous, at: record.updated_at }];
    return { schema: "dwp/lead/v1", id, record, via, by: "herdr-peers", processes: [], changes };
  }

  /** herdr-peers applies its own rules as well, under its own lock. */
  protected override async writeEntry(entry: LeadEntry): Promise<void> {
    const result = await this.#lead([...verbFor(entry), "--pane", entry.by.replace(/^local:/, "")]);
    const counts = /lead notice sent to (\d+), failed (\d+)/.exec(result.stdout);
    const missedNewLead =
      result.exitCode === EXIT.failed &&
      entry.via === "handover" &&
      (await this.readEntry())?.record.epoch === entry.record.epoch;
    if (result.exitCode !== 0 && !missedNewLead) throw refusalOf(result);
    this.#notices = {
      sent: Number(counts?.[1] ?? 0),
      failed: Number(counts?.[2] ?? missedNewLead),
      missedNewLead,
    };
    await super.writeEntry(entry);
  }

  /** Only the text form says how the record came about. */
  async #via(): Promise<LeadEntry["via"]> {
    const shown = await this.#lead(["show"]);
    const via = /\bvia=(claim|refresh|handover|takeover|release|appointment)\b/.exec(shown.stdout)?.[1];
    if (!via) throw unreachable(shown);
    return via === "appointment" ? "takeover" : (via as LeadEntry["via"]);
  }

  async #probe(name: string): Promise<Liveness> {
    const { exitCode, stdout } = await this.#run(["status", name, "--json"]);
    if (exitCode > EXIT.failed || !stdout.startsWith("{")) return "unknown";
    const { state, screen } = parseStored(statusSchema, stdout, "the output of herdr-peers status");
    if (state === "unreachable" || state === "no_agent") return "gone";
    if (screen !== "usage_limit" || state === "working") return "alive";
    // An idle agent may only be quoting the banner.
    return state === "blocked" || state === "unknown" ? "gone" : "unknown";
  }

  /** An ask that timed out stays open in the log. */
  async #openAsks(from: string, to: string): Promise<string[]> {
    const { stdout } = await this.#run(["log", "--json", "--open"]);
    const lines = stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => parseStored(logLineSchema, line, "the log of herdr-peers"));
    const asks = lines.filter(
      ({ role, self, target }) => role === "caller" && self === from && target === to,
    );
    const latest = new Map(asks.map((ask) => [ask.id, ask]));
    return [...latest.values()].filter(({ state }) => state === "launched").map(({ ts }) => ts);
  }

  #lead(args: readonly string[]): Promise<CapturedProcess> {
    return this.#run(["lead", ...args, "--plan", planIdOf(this.planDir)]);
  }

  #run(args: readonly string[]): Promise<CapturedProcess> {
    return captureProcess({
      command: ["herdr-peers", ...args],
      cwd: this.planDir,
      env: this.#env,
      timeoutSeconds: 120,
    });
  }
}

/** With an appointment grant the record is `lead-v2`, whose two more fields dwp has no use for. */
function recordIn(json: string): LeadRecord {
  const source = "the record of herdr-peers";
  const { appoint: _appoint, via: _via, ...shown } = parseStored(z.looseObject({}), json, source);
  const asV1 =
    shown.schema === "herdr-peers/lead-v2" ? JSON.stringify({ ...shown, schema: RECORD_SCHEMA }) : json;
  return parseStored(leadRecordFormat(), asV1, source);
}

function verbFor({ via, record, changes }: LeadEntry): string[] {
  const lists = ["--succession", record.succession.join(","), "--lanes", record.lanes.join(",")];
  const reason = changes.at(-1)?.reason;
  switch (via) {
    case "claim":
    case "refresh":
      return ["claim", ...lists];
    case "handover":
      return ["handover", String(record.lead), ...lists];
    case "takeover":
      return reason ? ["takeover", `--reason=${reason}`] : ["takeover"];
    case "release":
      return ["release"];
  }
}

function refusalOf(result: CapturedProcess): Refusal {
  const next = "Correct that, or keep the record in the plan folder instead: --store file";
  const message = complaintOf(result);
  if (result.exitCode === EXIT.policy) return denied("herdr_refused", message, next);
  if (result.exitCode === EXIT.usage)
    return new Refusal({ kind: "usage", code: "herdr_refused", message, next });
  if (result.exitCode === EXIT.environment) return new Refusal({ code: "outside_herdr", message, next });
  return unreachable(result);
}

function unreachable(result: CapturedProcess): Refusal {
  return storeUnreachable(
    "herdr",
    complaintOf(result),
    "See that herdr-peers is on PATH and that Herdr runs, then run the command again.",
  );
}

function complaintOf({ missing, stderr, exitCode }: CapturedProcess): string {
  return missing ? "herdr-peers is not installed" : stderr.trim() || `herdr-peers exited ${exitCode}`;
}
