import { ABILITIES } from "@dwp/config";
import { policyDependency } from "@dwp/contract/internal";
import { eventSchemaUrl, validateEvent } from "@dwp/journal";
import { instantOf, orThrow } from "@dwp/wire";
import { expect } from "vitest";
import { admitDispatch, envelopeReport, resourceFold } from "../src/index.ts";
import { settleRun } from "../src/internal.ts";

const START = Date.UTC(2026, 0, 1);
export const atMinute = (minute: number) => instantOf(START + minute * 60_000);

export const usd = (limit, more = {}) => ({
  id: "spend",
  unit: "USD",
  limit,
  enforcement: "enforced",
  ...more,
});

/** A budget whose journal is fed by hand, every event checked as the ledger would check it. */
export class TestBudget {
  contract;
  abilities;
  state = resourceFold.initial();
  seq = 0;

  constructor(limits, { cost = {}, abilities = ["meter_spend", "meter_tokens"], granted = [] } = {}) {
    this.contract = {
      resource_envelope: { limits },
      permissions: { granted },
      tasks: [{ id: "T-a" }, { id: "T-b" }],
      dependencies: [policyDependency({ tasks: { "T-a": { cost } } })],
    };
    this.abilities = Object.fromEntries(ABILITIES.map((name) => [name, abilities.includes(name)]));
  }

  append(...drafts) {
    for (const { mark, ...draft } of drafts) {
      const event = {
        schema: eventSchemaUrl("v7"),
        plan: "PLAN_001_test_budget",
        contract_id: "0".repeat(64),
        seq: ++this.seq,
        ts: atMinute(0),
        actor: { kind: "helper", identity: "test" },
        ...draft,
      };
      expect(validateEvent(event)).toMatchObject({ ok: true });
      resourceFold.apply(this.state, { event, mark, edited: false });
      // As a checkpoint does.
      this.state = structuredClone(this.state);
    }
    return this;
  }

  sample(value, more = {}) {
    const reading = { limit_id: "spend", unit: "USD", source: "meter", evidence_path: "meter.json" };
    return this.append({ type: "resource_sample", trust: "observed", ...reading, value, ...more });
  }

  note(statement, more = {}) {
    return this.append({ type: "observation", trust: "asserted", statement, ...more });
  }

  gate(criterion) {
    const run = { command: "x", cwd: ".", timeout_seconds: 1, exit_code: 0, trust: "asserted" };
    return this.append({ type: "gate_run", task: "T-a", criterion, ...run });
  }

  adapt(declared, unit, decision = "authorized") {
    const prose = ["evidence_artifact", "hypothesis", "action", "rationale", "authority", "reason"];
    const lists = ["affected_tasks", "affected_criteria", "evidence_invalidated", "evidence_preserved"];
    return this.append({
      type: "adaptation",
      kind: "retry",
      trigger_observation: 1,
      ...Object.fromEntries([...prose.map((key) => [key, "x"]), ...lists.map((key) => [key, []])]),
      decision,
      resource_impact: { declared, unit },
    });
  }

  /** Gives the refusal's code, or "admitted" after recording the launch. */
  launch(id, more = {}) {
    const { task = "T-a" } = more;
    const admission = admitDispatch(this, { kind: "launch", id, task, ...more });
    if (admission instanceof Error) return admission.code;
    const how = { transport: "headless", via: "direct", prompt_digest: `sha256:${"0".repeat(64)}` };
    this.append(...admission.drafts, {
      type: "delegation",
      task,
      delegation_id: id,
      state: "launched",
      ...how,
    });
    return "admitted";
  }

  end(id, usage, more = {}) {
    const reading = usage && { usage, adapter: "direct:test", evidencePath: "result.json" };
    const drafts = settleRun(this, { id, reading, ...more });
    this.append(...drafts);
    return drafts;
  }

  /** Gives the seq that holds the record. */
  record(decision) {
    const recording = orThrow(decision);
    return "seq" in recording ? recording.seq : this.append(recording.draft).seq;
  }

  /** One row of the report, with plain numbers. */
  row(index = 0) {
    return JSON.parse(JSON.stringify(envelopeReport(this).limits[index]));
  }
}
