import { previewPlan } from "@dwp/authoring/internal";
import { expect, test } from "vitest";
import { scratchDir } from "#kit/sandbox.ts";
import { outlookOf, PLANNING_GUIDE } from "../src/index.ts";
import { planIn } from "../src/reply.ts";

const PLAN = "name: a\ncontext: |\n  ```js\n  go()\n  ```\ntasks: []\n";
const fenced = (text: string, opening = "```yaml") => `${opening}\n${text}${/^\W+/.exec(opening)[0]}`;

test.each([
  ["after some words", `Here it is.\n\n${fenced(PLAN)}\n\nGood luck!`],
  ["after a first try", `${fenced("tasks: [old]\n")}\n${fenced(PLAN)}`],
  ["before another block", `${fenced(PLAN)}\n${fenced("limits: {}\n")}\n${fenced("tasks: x\n", "```sh")}`],
  ["with CRLF", fenced(PLAN).replaceAll("\n", "\r\n")],
  ["in a longer fence", fenced(PLAN, "````YML")],
  ["in tildes, unlabelled", fenced(PLAN, "~~~")],
  ["inside a list item", `1. Plan:\n${fenced(PLAN).replace(/^/gm, "   ")}`],
  ["with no fence", PLAN],
])("the plan is found %s", (_, reply) => {
  expect(planIn(reply)).toBe(PLAN);
});

test.each([
  ["has none", "I could not plan this."],
  ["was cut short", `${fenced(PLAN)}\nBetter:\n\`\`\`yaml\n${PLAN}`],
])("a reply that %s gives no plan", (_, reply) => {
  expect(planIn(reply)).toBeUndefined();
});

test("the guide's example is a plan without a fault", async () => {
  const dir = scratchDir();
  const { contract, warnings } = await previewPlan(planIn(PLANNING_GUIDE), `${dir}/plan.yaml`, dir);
  expect(warnings).toEqual([]);
  expect(outlookOf(contract)).toMatchObject({
    waves: [[{ id: "T-slug" }], [{ id: "T-unique" }]],
    turns: { writers: 2, reviews: 3 },
    needs: [expect.stringContaining("Should old URLs redirect?")],
  });
});
