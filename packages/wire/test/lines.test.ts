import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LineSplitter } from "../src/index.ts";
import { linesOf } from "../src/lines.ts";

const written = (pieces) =>
  Array.from(pieces, ({ bytes, terminated }) => `${bytes}${terminated ? "\n" : ""}`);
const chunks = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "\r", "\n") }));

/** Pushes every chunk through one buffer, as a file's reader does. */
function split(texts, maxBytes) {
  const [splitter, buffer] = [new LineSplitter(maxBytes), Buffer.alloc(100)];
  const pieces = texts.flatMap((text) => written(splitter.push(buffer.subarray(0, buffer.write(text)))));
  return [...pieces, ...written(splitter.end())];
}

test("the lines are the same wherever the chunks end", () => {
  fc.assert(
    fc.property(chunks, (texts) => {
      expect(split(texts, Infinity)).toEqual(texts.join("").match(/[^\n]*\n|[^\n]+/g) ?? []);
    }),
  );
});

test("an unfinished line is given out in pieces once it is over the limit, and no byte is lost", () => {
  expect(split(["ab", "c", "d", "e\nf"], 3)).toEqual(["abcd", "e\n", "f"]);
  fc.assert(fc.property(chunks, (texts) => void expect(split(texts, 3).join("")).toBe(texts.join(""))));
});

test("a stream's lines end only at line feeds, wherever its chunks are cut", async () => {
  const bytes = Buffer.from('"a\u2028é"\n\nlast');
  const lines = [];
  for await (const line of linesOf(Readable.from([...bytes].map((byte) => Buffer.of(byte)))))
    lines.push(line);
  expect(lines).toEqual(['"a\u2028é"', "", "last"]);
});
