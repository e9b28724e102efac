import { readFileSync } from "node:fs";
import { join } from "node:path";
import { orThrow, Refusal } from "@dwp/wire";
import { WORKSPACE } from "#kit/sandbox.ts";
import { newHeading } from "../src/compile/contract.ts";
import { compile } from "../src/compile/index.ts";
import { parsePlanFile } from "../src/file/read.ts";

export const EVERY_FIELD = readFileSync(join(WORKSPACE, "test-fixtures/data/every-field.plan.yaml"), "utf8");

export const NEWER_FIELDS = readFileSync(
  join(WORKSPACE, "test-fixtures/data/newer-fields.plan.yaml"),
  "utf8",
);

const HEADING = newHeading("PLAN_001_test_plan", "Robin", "2026-01-01T00:00:00Z");

/** A plan file whose first task is on line 4. */
export const planOf = (...tasks) =>
  `name: test plan\ngoal: g\ntasks:\n${tasks.map((task) => `  - ${task}\n`).join("")}`;

export const task = (id, more = "") =>
  `{id: ${id}, title: t, touches: [src/${id}.js], check: grep ok src/${id}.js, ${more}}`;

export async function tryCompile(text, facts = {}) {
  const source = await parsePlanFile(text, "plan.yaml");
  return source instanceof Refusal ? source : compile(source, facts.live ?? HEADING, facts.live);
}

export const compiled = async (text, facts = {}) => orThrow(await tryCompile(text, facts));
