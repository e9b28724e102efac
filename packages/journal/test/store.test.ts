import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { canonicalJson } from "@dwp/wire";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { scratchDir } from "#kit/sandbox.ts";
import { eventSchemaUrl, proseOf, readHistory, validateEvent } from "../src/index.ts";
import { appendEvent, archiveLiveEvents, defineStatement, repairTail } from "../src/internal.ts";

const event = (seq, fields = {}) => ({
  schema: eventSchemaUrl("v7"),
  seq,
  ts: "2026-01-01T00:00:00Z",
  plan: "PLAN_001_sample_plan",
  contract_id: "a".repeat(64),
  actor: { kind: "helper", identity: "test" },
  ...("type" in fields ? {} : { type: "observation", statement: `fact ${seq}`, trust: "asserted" }),
  ...fields,
});
const lines = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, at) => `${canonicalJson(event(from + at))}\n`).join("");

function journalOf(content = "") {
  const dir = scratchDir();
  const path = join(dir, "journal.ndjson");
  writeFileSync(path, content);
  return { dir, path };
}

function counting() {
  const fold = {
    name: "facts",
    version: 1,
    applied: 0,
    initial: () => new Map(),
    apply(state, { event }) {
      fold.applied += 1;
      state.set(event.seq, event.statement);
    },
  };
  return fold;
}

test("a checkpoint spares the replay of what it covers", () => {
  const { dir, path } = journalOf(lines(1, 150));
  readHistory(dir, { folds: [counting()] });
  appendFileSync(path, lines(151, 153));
  const fold = counting();
  expect(readHistory(dir, { folds: [fold] }).stateOf(fold).size).toBe(153);
  expect(fold.applied).toBe(3);
});

test("a fold resumes from the checkpoint of a larger set, unless its version has changed", () => {
  const { dir } = journalOf(lines(1, 150));
  const other = { name: "another", version: 1, initial: () => "other", apply() {} };
  readHistory(dir, { folds: [other, counting()] });
  const [same, newer] = [counting(), Object.assign(counting(), { version: 2 })];
  for (const fold of [same, newer]) expect(readHistory(dir, { folds: [fold] }).stateOf(fold).size).toBe(150);
  expect([same.applied, newer.applied]).toEqual([0, 150]);
});

test("checkpoint plus tail equals a full replay, whatever happened to the files in between", () => {
  // A process keeps in memory the checkpoints of one plan only.
  const forget = () => readHistory(journalOf(lines(1, 110)).dir);
  const steps = {
    grow: (dir, path, size) => {
      const history = readHistory(dir);
      repairTail(history);
      appendFileSync(path, lines(history.nextSeq, history.nextSeq + size));
    },
    seal: (dir) => {
      const history = readHistory(dir);
      repairTail(history);
      appendEvent(history, event(history.nextSeq), { key: "value" });
    },
    roll: (dir) => archiveLiveEvents(readHistory(dir)),
    edit: (_, path) => writeFileSync(path, readFileSync(path, "utf8").replace("fact", "tact")),
    cut: (_, path, size) => writeFileSync(path, readFileSync(path).subarray(0, -size * 50)),
    forget,
    spoilCheckpoint: (dir, _, size) => {
      forget();
      const file = join(dir, ".cache/facts.checkpoint");
      if (existsSync(file)) writeFileSync(file, readFileSync(file).fill(7, size + 100, size + 101));
    },
  };
  const step = fc.tuple(
    fc.constantFrom("grow", "grow", ...Object.keys(steps)),
    fc.integer({ min: 1, max: 140 }),
  );
  fc.assert(
    fc.property(fc.array(step, { minLength: 3, maxLength: 7 }), (script) => {
      const { dir, path } = journalOf(lines(1, 110));
      const fold = counting();
      const read = (checkpoint) => {
        const { progress, badLines, tornTail } = readHistory(dir, { folds: [fold], checkpoint });
        return { progress, badLines, tornTail };
      };
      for (const [name, size] of script) {
        read(true);
        steps[name](dir, path, size);
        expect(read(true)).toEqual(read(false));
      }
      rmSync(dir, { recursive: true });
    }),
    { numRuns: 25 },
  );
});

test("an event is judged alike early and late in a journal, when its schema has been compiled", () => {
  const sample = (seq, fields) =>
    event(seq, { type: "selection", task: "T-a", priority_boost: false, ...fields });
  const faults = [{ seq: 0 }, { extra: 1 }, { task: "a" }, { ts: "now" }, { actor: {} }, { aging: null }];
  const judge = () => faults.map((fields) => validateEvent(sample(1, fields), "read"));
  const early = judge();
  for (let seq = 1; seq < 300; seq += 1) expect(validateEvent(sample(seq), "read").ok).toBe(true);
  expect(judge()).toEqual(early);
  expect(early.filter(({ ok }) => ok)).toEqual([]);
});

test("a BOM, CRLF and blank lines change neither the events nor their seals", () => {
  const { dir, path } = journalOf();
  const history = readHistory(dir);
  for (const seq of [1, 2, 3]) appendEvent(history, event(seq), {});
  writeFileSync(path, `\ufeff${readFileSync(path, "utf8").replaceAll("\n", "\r\n\r\n")}`);
  expect(readHistory(dir).head).toEqual(history.head);
  expect(history.head).toMatchObject({ count: 3, tampering: [] });
});

test.each([
  [
    "an edited sealed line",
    (all) => all.with(2, all[2].replace("fact", "tact")),
    [
      ["edited", 3],
      ["history", 4],
    ],
  ],
  ["an edited plain line", (all) => all.with(1, all[1].replace("fact", "tact")), [["history", 3]]],
  ["a dropped line", (all) => all.toSpliced(2, 1), [["history", 4]]],
  ["a repeated line", (all) => [...all, all[2]], [["order", 3]]],
])("%s is found, and later seals still hold", (_, change, expected) => {
  const { dir, path } = journalOf();
  const history = readHistory(dir);
  for (const seq of [1, 2, 3, 4, 5]) appendEvent(history, event(seq), seq === 2 ? undefined : {});
  writeFileSync(path, `${change(readFileSync(path, "utf8").trim().split("\n")).join("\n")}\n`);
  expect(readHistory(dir).head.tampering.map(({ kind, seq }) => [kind, seq])).toEqual(expected);
});

test("a mark carries any text, and leaves the note within its limit", () => {
  const { dir } = journalOf();
  const facts = { path: "a b]&c=+%é" };
  const { note } = appendEvent(readHistory(dir), event(1, { note: "🍮".repeat(500) }), facts);
  expect([...note]).toHaveLength(500);
  expect(proseOf(note)).toMatch(/^🍮+$/u);
  const marks = [];
  readHistory(dir, { visit: ({ mark }) => marks.push(mark) });
  expect(marks).toEqual([facts]);
});

test("a statement counts only under a seal", () => {
  const { dir } = journalOf();
  const seen = defineStatement("seen", () => z.looseObject({}));
  const { mark, ...fields } = seen.draft({ what: "it" });
  const history = readHistory(dir);
  appendEvent(history, event(1, fields));
  appendEvent(history, event(2, fields), mark);
  const read = [];
  readHistory(dir, { visit: (entry) => read.push(seen.read(entry)) });
  expect(read).toEqual([undefined, { what: "it" }]);
});

test("only a final partial line is a torn tail; bad lines elsewhere are named and reading goes on", () => {
  const long = `${"x".repeat(1_300_000)}\n`;
  const parts = [lines(1, 1), "{oops\n", Buffer.from([0xff, 0x0a]), "42\n", long, lines(2, 2), '{"seq":3,'];
  const { dir } = journalOf(Buffer.concat(parts.map((part) => Buffer.from(part))));
  const history = readHistory(dir);
  expect(history.badLines.map(({ number, fault }) => [number, fault.kind])).toEqual([
    [2, "not_json"],
    [3, "not_utf8"],
    [4, "invalid_event"],
    [5, "too_long"],
  ]);
  expect(history.head.lastSeq).toBe(2);

  expect(repairTail(history)).toMatchObject({ cause: "final line does not parse (torn append)" });
  expect(readFileSync(join(dir, "damaged", readdirSync(join(dir, "damaged"))[0]), "utf8")).toBe('{"seq":3,');
});

test("events that an interrupted roll of the reference left in two files are read once", () => {
  const { dir } = journalOf(lines(1, 4));
  writeFileSync(join(dir, "journal-archive-000001-000003.ndjson"), lines(1, 3));
  expect(readHistory(dir).head).toMatchObject({ count: 4, tampering: [] });
});

test("an append is refused if another writer got in between", () => {
  const { dir, path } = journalOf();
  const history = readHistory(dir);
  appendFileSync(path, lines(1, 1));
  expect(() => appendEvent(history, event(1))).toThrow(expect.objectContaining({ code: "collision" }));
});

const pair = {
  type: "control_pair",
  criterion: "AC-a",
  check_artifacts: ["t.js"],
  starting_fingerprint: { revision: "abc", dirty: "" },
  old_leg: { available: true, outcome: "PASS" },
  new_leg: { outcome: "PASS", log: "new.log" },
  trust: "asserted",
};

test.each([
  [{ trust: "observed" }, "evidence_path"],
  [{ trust: "observed", evidence_path: "x", actor: { kind: "agent", identity: "a" } }, "trust"],
  [{ type: "selection", task: "T-a", priority_boost: true }, "aging"],
  [{ type: "selection", task: "T-a", priority_boost: false, trust: "asserted" }, "trust"],
  [{ ...pair, verdict: "discriminating" }, "verdict"],
  [
    {
      type: "delegation",
      task: "T-a",
      delegation_id: "d",
      transport: "headless",
      via: "direct",
      state: "launched",
    },
    "prompt_digest",
  ],
  [{ type: "delegation", schema: eventSchemaUrl("v6") }, "type"],
  [{ statement: " \u001c" }, "statement"],
])("%j is invalid at %s", (fields, field) => {
  expect(validateEvent(event(1, fields))).toMatchObject({ ok: false, problems: [{ path: [field] }] });
});

test("what only the reference would write is read, but never written", () => {
  const run = {
    type: "gate_run",
    task: "T-a",
    criterion: "AC-a",
    cwd: ".",
    timeout_seconds: 1,
    exit_code: 0,
    trust: "asserted",
  };
  const long = event(1, { ...run, command: "x".repeat(501) });
  expect([validateEvent(long, "read").ok, validateEvent(long, "write").ok]).toEqual([true, false]);
});
