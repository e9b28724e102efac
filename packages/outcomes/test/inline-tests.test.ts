import { expect, test } from "vitest";
import { oldCodeWithNewTests } from "../src/trials/inline-tests.ts";
import { rustItems } from "../src/trials/rust-items.ts";

const graft = (sources) => Object.fromEntries(oldCodeWithNewTests(new Map(Object.entries(sources))));
const tests = (body) => `#[cfg(test)]\nmod tests { ${body} }\n`;

test("brackets in comments, strings and characters end no item", () => {
  const source = `#![allow(x)]\n#[cfg(test)] use a::{b};\n// }\nfn f<'a>(x: &'a str) -> char { let _ = r#""}"#; /* { */ "\\"}"; '}' }\n#[cfg(not(test))] fn g() {}\n/// #[test]\npub mod m;\n#[tokio::test] async fn t() {}\n`;
  const items = rustItems(source);
  expect(items.map(({ text }) => text).join("")).toBe(source);
  expect(items.map(({ isTest, module }) => module ?? isTest)).toEqual([
    false,
    true,
    false,
    false,
    "m",
    true,
    false,
  ]);
});

test("the old code gets today's tests in place of its own, and none of today's code", () => {
  const { "src/lib.rs": text } = graft({
    "src/lib.rs": {
      before: `fn old() {}\n${tests("old_test")}fn old_tail() {}\n`,
      now: `fn fix() {}\n${tests("new_test")}fn fix_tail() {}\n`,
    },
  });
  expect(text.match(/old\w*|fix\w*|new\w*/g)).toEqual(["old", "old_tail", "new_test"]);
});

test("a new module brings only its tests, and a new module of tests comes whole", () => {
  const grafts = graft({
    "src/lib.rs": { before: "", now: "pub mod slug;\nmod untested;\n#[cfg(test)]\nmod checks;\n" },
    "src/slug/mod.rs": { now: `pub fn fix() {}\n${tests("new_test")}` },
    "src/untested.rs": { now: "pub fn fix() {}" },
    "src/checks.rs": { now: "fn helper() {}" },
    "src/bin/tool.rs": { now: `fn main() {}\n${tests("")}` },
  });
  expect(Object.keys(grafts).sort()).toEqual(["src/checks.rs", "src/lib.rs", "src/slug/mod.rs"]);
  expect(grafts["src/lib.rs"].trim()).toBe("#[cfg(test)]\npub mod slug;\n#[cfg(test)]\nmod checks;");
  expect(grafts["src/slug/mod.rs"].trim()).toBe(tests("new_test").trim());
  expect(grafts["src/checks.rs"]).toBe("fn helper() {}");
});

test("vitest's in-source block is taken likewise", () => {
  const block = (name) => `if (import.meta.vitest) {\n  it("${name}", () => {\n  });\n}\n`;
  const { "a.ts": text } = graft({
    "a.ts": { before: `old();\n${block("old_test")}`, now: `fix();\n${block("new_test")}` },
  });
  expect(text.match(/old\w*|fix\w*|new\w*/g)).toEqual(["old", "new_test"]);
});
