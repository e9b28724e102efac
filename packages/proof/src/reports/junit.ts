import type { Tag } from "sax";
import type { TestResult, TestStatus } from "./report.ts";

const STATUSES: Readonly<Record<string, TestStatus>> = {
  failure: "failed",
  error: "failed",
  skipped: "skipped",
};

/** Reports in the wild hold colour codes and stray ampersands, so it reads on past what is not well formed. */
export async function parseJUnit(xml: string): Promise<TestResult[]> {
  const { default: sax } = await import("sax");
  const parser = sax.parser(true);
  const tests: TestResult[] = [];
  let current: TestResult | undefined;
  parser.onerror = () => void parser.resume();
  parser.onopentag = (tag) => {
    const { name, attributes } = tag as Tag;
    if (name === "testcase") current = testOf(attributes);
    else if (current && current.status !== "failed")
      current = { ...current, status: STATUSES[name] ?? current.status };
  };
  parser.onclosetag = (name) => {
    if (name !== "testcase" || !current) return;
    tests.push(current);
    current = undefined;
  };
  parser.write(xml).close();
  return tests;
}

function testOf({ name = "", classname, file, status: run = "" }: Tag["attributes"]): TestResult {
  const status = ["notrun", "disabled"].includes(run) ? "skipped" : "passed";
  // This is how pytest reports a module that it could not import, or that skipped itself.
  if (classname === "" && /^[\w.-]+$/.test(name)) return { name: "", file: name, status };
  return { name, file: classname || file, status };
}
