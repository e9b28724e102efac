import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  canonicalJson,
  describeProblems,
  inlineJson,
  parseDocument,
  parseJson,
  parseJsonLine,
  prettyJson,
  printable,
} from "../src/index.ts";

test.each([
  ['{"s":"éğ😀"}', '{"s":"\\u00e9\\u011f\\ud83d\\ude00"}'],
  ['"\\u007f\\u001F\\b\\/\\ud800"', '"\\u007f\\u001f\\b/\\ud800"'],
  ['{"😀":1,"～":2,"a":3,"Z":4}', '{"Z":4,"a":3,"\\uff5e":2,"\\ud83d\\ude00":1}'],
  ['{"9":1,"10":2,"__proto__":3}', '{"10":2,"9":1,"__proto__":3}'],
  ["[1,1.0,1e2,1.50,-0,-0.0]", "[1,1.0,100.0,1.5,0,-0.0]"],
  ["[1e-7,0.00001,0.0001,1e15,1e16,1.5e300]", "[1e-07,1e-05,0.0001,1000000000000000.0,1e+16,1.5e+300]"],
  ["[9007199254740993,NaN,-Infinity,1e400]", "[9007199254740993,NaN,-Infinity,Infinity]"],
  ['{"a":1,"a":2}', '{"a":2}'],
])("the canonical form of %s is Python's", (input, canonical) => {
  expect(canonicalJson(parseJson(input))).toBe(canonical);
  expect(canonicalJson(parseJsonLine(input))).toBe(canonical);
});

test.each(["01", "--1", "1.", "[1 2]", "-NaN", "{1:2}", '"a\nb"', ""])("%j is not JSON", (input) => {
  expect(() => parseJson(input)).toThrow(SyntaxError);
});

const anyString = fc.string({ unit: "binary" }).map((text) => JSON.stringify(text));
const { json: jsonText } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value.toExponential()),
    fc.integer().map((value) => `${value}.0`),
    fc.bigInt().map(String),
    anyString,
    fc.array(tie("json")).map((items) => `[${items.join(", ")}]`),
    fc.array(fc.tuple(anyString, tie("json"))).map((members) => `{${members.map((pair) => pair.join(":"))}}`),
  ),
}));

test("canonical JSON round-trips", () => {
  fc.assert(
    fc.property(jsonText, (text) => {
      const value = parseJson(text);
      for (const write of [canonicalJson, prettyJson, inlineJson]) {
        expect(canonicalJson(parseJsonLine(write(value)))).toBe(canonicalJson(value));
      }
    }),
  );
});

test("an object's numbers are read alike, whichever parser its text qualifies for", () => {
  const digits = (max) =>
    fc
      .tuple(fc.constantFrom("0", "9"), fc.nat(max), fc.nat(99))
      .map(([digit, length, end]) => digit.repeat(length) + end);
  const number = fc
    .tuple(
      fc.constantFrom("", "-"),
      digits(18),
      fc.option(digits(18)),
      fc.option(fc.constantFrom("e1", "E-2")),
    )
    .map(
      ([sign, whole, part, exponent]) => `${sign}${BigInt(whole)}${part ? `.${part}` : ""}${exponent ?? ""}`,
    );
  fc.assert(
    fc.property(fc.oneof(number, jsonText), (text) => {
      expect(parseJson(`{"a": ${text}}`).a).toEqual(parseJson(text));
    }),
    { numRuns: 2000 },
  );
});

test("both forms equal what Python writes for random input", () => {
  const input = `[${fc.sample(jsonText, 500)}]`;
  const program = `import json, sys
value = json.loads(sys.stdin.buffer.read())
print(json.dumps(value, sort_keys=True, separators=(",", ":")))
print(json.dumps(value, sort_keys=True, indent=2))`;
  const expected = execFileSync("python3", ["-c", program], { input, encoding: "utf8", maxBuffer: 1 << 26 });
  expect(`${canonicalJson(parseJson(input))}\n${prettyJson(parseJson(input))}`).toBe(expected);
});

test("a syntax error and a wrong field name their line", () => {
  expect(parseDocument('{\n  "a": 1,\n}', "f.json")).toMatchObject({
    message: expect.stringContaining("Unexpected '}' at line 3, column 1"),
  });
  const document = parseDocument('{"tasks": [\n{},\n{"id": 7}]}', "f.json");
  expect(describeProblems("contract", [{ path: ["tasks", 1, "id"], message: "is odd" }], document)).toEqual([
    "contract.tasks[1].id: is odd (f.json:3)",
  ]);
});

test("nesting past the limit is refused by name", () => {
  expect(parseDocument("[".repeat(64) + "]".repeat(64), "f.json")).toHaveProperty("value");
  expect(parseDocument("[".repeat(100_000), "f.json")).toMatchObject({ code: "limit_exceeded" });
});

test("printable text holds no escape sequence", () => {
  expect(printable("a\u001b[2J\u009b\r\u202e\tb\n")).toBe("a\\u001b[2J\\u009b\\u000d\\u202e\tb\n");
});
