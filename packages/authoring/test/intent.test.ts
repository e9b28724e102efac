import { policyOf } from "@dwp/contract";
import { orThrow } from "@dwp/wire";
import { expect, test } from "vitest";
import { newHeading } from "../src/compile/contract.ts";
import { compile } from "../src/compile/index.ts";
import { parsePlanFile } from "../src/file/read.ts";
import { changedTerms, termsOf } from "../src/show/terms.ts";
import { showTerms } from "../src/show/text.ts";

const PLAN = `name: slug tool
goal: Turn titles into slugs
context: Slugs appear in URLs.
read: docs/urls.md
questions: Keep accents? Assumed not.
tasks:
  - id: slug
    title: Slugify a title
    description: |
      Lowercase it.

      - "A B" gives \`a-b\`
    read: [src/words.js]
    touches: src/slug.js
    check: node --test
`;

const contractOf = async (text: string) =>
  orThrow(
    compile(
      orThrow(await parsePlanFile(text, "plan.yaml")),
      newHeading("PLAN_001_a_b", "Zoë", "2026-01-01T00:00:00Z"),
    ),
  ).contract;

test("what is wanted is in the contract, and shown for approval", async () => {
  const contract = await contractOf(PLAN);
  expect(policyOf(contract)).toMatchObject({
    context: "Slugs appear in URLs.",
    read: ["docs/urls.md"],
    tasks: { "T-slug": { description: 'Lowercase it.\n\n- "A B" gives `a-b`', read: ["src/words.js"] } },
  });
  expect(showTerms(termsOf(contract))).toMatch(/in URLs.*urls.md.*Keep accents.*Lowercase it.*words.js/s);
});

test.each([
  ["Lowercase", "description"],
  ["appear", "context"],
  ["urls", "read"],
  ["words", "read"],
  ["accents", "open questions"],
])("changing %s needs approval again", async (word, label) => {
  const changes = changedTerms(await contractOf(PLAN), await contractOf(PLAN.replace(word, "other")));
  expect(changes).toMatchObject([{ label }]);
});

test.each([
  ["Lowercase", "tasks[0].description"],
  ["appear", "context"],
])("a secret in place of %s is refused", async (word, field) => {
  expect(await parsePlanFile(PLAN.replace(word, `ghp_${"a".repeat(36)}`), "plan.yaml")).toMatchObject({
    code: "secret_found",
    message: expect.stringContaining(`${field}: holds`),
  });
});
