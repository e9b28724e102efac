import { JOURNAL_FILE, type JournalEvent } from "@dwp/journal";
import { appendRaw, openPlan, projectSnapshot } from "@dwp/ledger";
import { rollJournal } from "@dwp/ledger/internal";
import type { JsonObject } from "@dwp/wire";
import { defineCommand } from "../../shell/command.ts";
import { HUMAN_NOTE_OPTION, humanMarker } from "../shared/confirm.ts";
import { ACTOR_OPTIONS, actorOf, objectFlag } from "../shared/payload.ts";
import { planRef, READ_OPTIONS, WRITE_OPTIONS, warnOfDamage } from "../shared/plan.ts";

export const appendCommand = defineCommand({
  summary: "Append an event, such as an observation",
  options: {
    ...WRITE_OPTIONS,
    type: { value: "TYPE", required: true, help: "the event's type" },
    json: { value: "OBJECT", required: true, help: "the event's own fields" },
    note: { value: "TEXT", help: "up to 500 characters" },
    trust: { value: "TRUST", help: "observed, imported or asserted" },
    "evidence-path": { value: "FILE", help: "the file that backs it" },
    idempotent: { help: "append nothing if an equal event is there" },
    ...ACTOR_OPTIONS,
    ...HUMAN_NOTE_OPTION,
  },
  exitCodes: { prerequisite_open: 3, not_approved: 3 },
  async run(options, session) {
    const { type, note, trust, idempotent } = options;
    const payload: JsonObject = objectFlag("--json", options.json);
    for (const [field, value] of Object.entries({ note, trust, evidence_path: options["evidence-path"] })) {
      if (value !== undefined) payload[field] = value;
    }
    const ref = planRef(options, session);
    const actor = actorOf(options);
    const marker =
      actor.kind === "human" ? (await humanMarker(options["human-note"], session)).marker : undefined;
    const seq = await appendRaw(ref, { type, payload, actor, marker, idempotent });
    return { text: `OK: appended ${type} seq ${seq}`, json: { type, seq } };
  },
});

export const inspectCommand = defineCommand({
  summary: "List the events of the live journal",
  options: READ_OPTIONS,
  async run(options, session) {
    const events: { seq: number; type: string; subject: string }[] = [];
    const plan = openPlan(planRef(options, session), {
      visit: ({ event }, file) => {
        if (file === JOURNAL_FILE)
          events.push({ seq: event.seq, type: event.type, subject: subjectOf(event) });
      },
    });
    warnOfDamage(plan, session);
    const torn = plan.history.tornTail !== undefined;
    const heading = `plan ${plan.contract.plan} contract ${plan.contractId.slice(0, 12)} (${events.length} events${torn ? "; TORN TAIL" : ""})`;
    return {
      text: [
        heading,
        ...events.map(({ seq, type, subject }) => `${String(seq).padStart(4)} ${type} ${subject}`),
      ].join("\n"),
      json: { plan: plan.contract.plan, contract_id: plan.contractId, torn_tail: torn, events },
    };
  },
});

export const projectCommand = defineCommand({
  summary: "Write state.json, the standard's snapshot",
  options: WRITE_OPTIONS,
  async run(options, session) {
    const snapshot = await projectSnapshot(planRef(options, session));
    const [tasks, types] = [snapshot.tasks.length, Object.keys(snapshot.positions).length];
    return { text: `OK: state.json projected (${tasks} tasks, ${types} types)`, json: { tasks, types } };
  },
});

export const rollCommand = defineCommand({
  summary: "Move the live journal into an archive file",
  options: WRITE_OPTIONS,
  async run(options, session) {
    const archive = await rollJournal(planRef(options, session));
    return { text: `OK: journal archived to ${archive} (nothing deleted)`, json: { archive } };
  },
});

export const repairCommand = defineCommand({
  summary: "Move damaged journal lines aside, and put any tampering on record",
  options: WRITE_OPTIONS,
  async run(options, session) {
    const { repairPlan } = await import("@dwp/outcomes/internal");
    const { mended, keptAside, acknowledged } = await repairPlan(planRef(options, session));
    const done = [
      ...(mended === undefined ? [] : [mended]),
      ...keptAside.map((path) => `moved a damaged line to ${path}`),
      ...acknowledged.map((what) => `put on record: ${what}`),
    ];
    return {
      text:
        done.length === 0
          ? "OK: nothing to repair"
          : ["OK: journal repaired", ...done.map((line) => `  ${line}`), "Next: dwp verify"].join("\n"),
      json: { mended: mended ?? null, kept_aside: keptAside, acknowledged },
    };
  },
});

function subjectOf(event: JournalEvent): string {
  if ("task" in event) return event.task;
  return "criterion" in event ? event.criterion : "";
}
