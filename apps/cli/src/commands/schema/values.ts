import { createReadStream } from "node:fs";
import { readJsonFile } from "@dwp/io";
import { describeProblems, type Json, orThrow, type Problem, parseDocument } from "@dwp/wire";
import { linesOf } from "@dwp/wire/internal";

/** A value as ajv wants it, with plain numbers. */
export interface Value {
  readonly value: Json;
  describe(problems: readonly Problem[]): string[];
}

/** The one value of a JSON file, or each line of an NDJSON file, streamed. */
export async function* valuesIn(file: string): AsyncIterable<Value> {
  if (!/\.(ndjson|jsonl)$/i.test(file)) {
    const document = readJsonFile(file);
    yield { value: plain(document.value), describe: (problems) => describeProblems("", problems, document) };
    return;
  }
  let number = 0;
  for await (const line of linesOf(createReadStream(file))) {
    number += 1;
    if (line.trim() === "") continue;
    const source = `${file}:${number}`;
    yield {
      value: plain(orThrow(parseDocument(line.trim(), source)).value),
      describe: (problems) => describeProblems("", problems).map((text) => `${text} (${source})`),
    };
  }
}

function plain(value: Json): Json {
  return JSON.parse(JSON.stringify(value));
}
