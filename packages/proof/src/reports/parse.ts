import { parseJUnit } from "./junit.ts";
import { parseJestReport } from "./node-hooks.ts";
import { specReader, tapReader } from "./node-test.ts";
import { cargoReader, ctestReader, goReader, unittestReader } from "./printed.ts";
import type { OutputReader, Reading, TestResult } from "./report.ts";

const READERS = [tapReader, specReader, goReader, cargoReader, ctestReader, unittestReader];

/** Reads the lines of any runner that prints its results. */
export function outputReader(): OutputReader {
  const readers = READERS.map((create) => create());
  return {
    read(line): void {
      for (const reader of readers) reader.read(line);
    },
    end(): Reading {
      const readings = readers.map((reader) => reader.end());
      return {
        tests: readings.flatMap(({ tests }) => tests),
        unfinished: readings.find(({ unfinished }) => unfinished)?.unfinished,
      };
    },
  };
}

/** The tests in JUnit XML, jest's JSON, TAP or a runner's saved output. Anything else has none. */
export async function parseTestReport(report: string): Promise<readonly TestResult[]> {
  const text = report.trim();
  if (text.startsWith("<")) return parseJUnit(text);
  try {
    return parseJestReport(text);
  } catch {
    const reader = outputReader();
    for (const line of text.split(/\r?\n/)) reader.read(line);
    return reader.end().tests;
  }
}
