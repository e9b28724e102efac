import { expect, test } from "vitest";
import { bodyOf } from "../src/messages/body.ts";
import { conventionOf, subjectIn } from "../src/messages/convention.ts";
import { withOurText } from "../src/pull-request/text.ts";

const TYPED = ["feat(cart): add totals", "fix(auth): expire tokens", "chore: release", 'Revert "feat: x"'];
const AREAS = ["net/http: close idle connections", "cmd/go: add a flag", "all: fix typos"];

test.each([
  [[], "add tags.", ["a.js"], "Add tags"],
  [["Add a thing.", "Fix it."], "Add tags", ["a.js"], "Add tags."],
  [["add a thing", "fix it"], "Add tags", ["a.js"], "add tags"],
  [["add a thing"], "API keys expire", ["a.js"], "API keys expire"],
  [["Add a thing"], "parseUrl takes a port", ["a.js"], "parseUrl takes a port"],
  [["ABC-1: Add it", "ABC-2: Fix it"], "Add tags", ["a.js"], "Add tags"],
  [TYPED, "Add coupons", ["src/cart/coupon.ts", "test/coupon.test.ts"], "feat(cart): add coupons"],
  [TYPED, "Fix the login", ["src/auth.ts"], "fix(auth): fix the login"],
  [TYPED, "Rename both", ["src/auth.ts", "src/cart/a.ts"], "refactor: rename both"],
  [TYPED, "Explain tags", ["README.md", "docs/tags.md"], "docs: explain tags"],
  [TYPED, "fix: keep\nthis", ["a.ts"], "fix: keep this"],
  [AREAS, "Add a timeout", ["src/net/http/client.go"], "net/http: add a timeout"],
  [AREAS, "Add a timeout", ["parser/a.go", "parser/b.go"], "parser: add a timeout"],
  [AREAS, "Add a timeout", ["a.go", "b/b.go"], "all: add a timeout"],
])("after %j, %j in %j is %j", (history, title, paths, subject) => {
  expect(subjectIn(conventionOf(history), title, paths)).toEqual({ subject, isWhole: true });
});

test("commitlint decides for Conventional Commits", () => {
  expect(subjectIn(conventionOf(["Add it"], true), "Add tags", ["a.js"]).subject).toBe("feat: add tags");
});

test("a long title is cut at a clause, else at a word", () => {
  const cutOf = (title: string) => subjectIn(conventionOf([]), title, []);
  expect(cutOf(`Let a customer pay with two cards, ${"and so on ".repeat(9)}`)).toEqual({
    subject: "Let a customer pay with two cards",
    isWhole: false,
  });
  expect(cutOf("Word ".repeat(30)).subject).toBe("Word ".repeat(14).trim());
});

test("a body is wrapped prose, without headings, code or control characters", () => {
  const summary = `## Summary\r\n\r\n**Added** ${"word ".repeat(15)}\x1b\n\n\`\`\`js\ncode\n\`\`\`\n- one\n- two\n`;
  expect(bodyOf(summary)).toBe(`Added ${"word ".repeat(13).trim()}\nword word\n\n- one\n- two`);
  expect(bodyOf("Paragraph.\n\n".repeat(99)).split("\n")).toHaveLength(19);
});

test("an update of a pull request keeps what people wrote around dwp's part", () => {
  const edited = `Before\n\n${withOurText("", "old")}\n\nAfter`;
  expect(withOurText(edited, "$& new")).toBe(edited.replace("old", () => "$& new"));
  expect(withOurText("Theirs\n", "new")).toBe(`Theirs\n\n${withOurText("", "new")}`);
});
