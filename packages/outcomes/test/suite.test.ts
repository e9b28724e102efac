import { expect, test } from "vitest";
import { Sandbox } from "#kit/sandbox.ts";
import { failuresOf } from "../src/suite.ts";

function keysOf(log) {
  const logPath = new Sandbox().write({ log }).path("log");
  return failuresOf({ exitCode: 1, logPath }).map(({ key }) => key);
}

const OLD =
  "$ tsc || echo error\n/w/check-1/src/a.ts(3,1): error TS2304: Cannot find name 'x'.\nFound 1 error in 0.4s\n";

test.for([
  [
    "in another workspace, on another line",
    "/w/check-2/src/a.ts(9,4): error TS2304: Cannot find name 'x'.\nFound 12 errors\n",
    0,
  ],
  [
    "beside passing tests that speak of errors",
    `${OLD}ok 4 - handles an error\n  ✓ reports a failure\n# fail 1\n`,
    0,
  ],
  ["with one more", `${OLD}\x1b[31msrc/a.ts(3,1): error\x1b[0m TS2304: Cannot find name 'y'.\n`, 1],
  ["with no words at all", "", 1],
])("a tool's complaint %s", ([, log, fresh]) => {
  expect(keysOf(log).filter((key) => !keysOf(OLD).includes(key))).toHaveLength(fresh);
});
