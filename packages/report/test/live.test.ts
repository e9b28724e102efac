import { openPlan } from "@dwp/ledger";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { estimateOf } from "../src/live/estimate.ts";
import { elapsedText, usageText } from "../src/live/wording.ts";
import { desktopCommand } from "../src/notify/desktop.ts";
import { nextStepOf } from "../src/status/next-step.ts";

const task = (id: string, more = {}) => ({
  id,
  after: [],
  isParallel: true,
  isDone: false,
  seconds: undefined,
  ...more,
});
const done = (id: string, seconds: number) => task(id, { isDone: true, seconds });
const FOUR = ["a", "b", "c", "d"];

test.for([
  ["four tasks share two lanes", FOUR.map((id) => task(id)), 200],
  ["a chain takes its length", FOUR.map((id, at) => task(id, { after: FOUR.slice(0, at) })), 400],
  ["serial tasks go one by one", FOUR.map((id) => task(id, { isParallel: false })), 400],
  ["a task under way has less left", [task("a", { seconds: 70 })], 30],
  ["slow ones under way make it longer", FOUR.map((id) => task(id, { seconds: 1000 })), 200],
  ["an overdue one still has some", [task("a", { seconds: 500 })], 10],
])("the estimate: %s", ([, open, seconds]) => {
  const history = [done("x", 90), done("y", 100), done("overnight", 30_000)];
  expect(estimateOf([...history, ...open], 2, null)).toEqual({ seconds, cost_usd: null });
});

test("there is no estimate before a task is done, and its cost follows what was spent", () => {
  expect(estimateOf([task("a", { seconds: 50 })], 4, 1)).toBeNull();
  expect(estimateOf([done("x", 100), task("a", { seconds: 50 }), task("b")], 4, 3)?.cost_usd).toBe(3);
});

test("times and amounts read as people write them", () => {
  const after = (seconds: number) => elapsedText("1970-01-01T00:00:00Z", seconds * 1000);
  expect([-5, 247, 3847].map(after)).toEqual(["0:00", "4:07", "1:04:07"]);
  expect(usageText({ cost_usd: 1.5, tokens: 1234567 })).toBe("1.50 USD, 1,234,567 tokens");
});

test("under another's lead, the next step is none that the lead would refuse", async () => {
  const plan = openPlan((await approvedPlan()).ref);
  const under = (liveness: string) => nextStepOf(plan, { name: "ada", epoch: 1, liveness });
  expect(["alive", "unknown", "gone"].map(under)).toEqual([
    { step: expect.stringContaining("dwp status --watch") },
    { step: expect.stringContaining("dwp status --watch") },
    { step: expect.stringContaining("dwp lead takeover") },
  ]);
});

test("a desktop gets the words as text, and without one nothing is run", () => {
  const notification = { title: "PLAN has a question", message: '-h <b>"a" & \\n</b>' };
  expect(desktopCommand(notification, "linux", {})).toBeUndefined();
  expect(desktopCommand(notification, "linux", { DISPLAY: ":0" })?.slice(-3)).toEqual([
    "--",
    "PLAN has a question",
    '-h &lt;b&gt;"a" &amp; \\\\n&lt;/b&gt;',
  ]);
  expect(desktopCommand(notification, "darwin", {})?.slice(-2)).toEqual([
    notification.title,
    notification.message,
  ]);
});
