import { policyOf } from "@dwp/contract";
import { expect, test } from "vitest";
import { draftContract } from "#kit/plan.ts";
import { scratchOf } from "../src/work/scratch.ts";

test.for([
  ["cover.out", ["."], true],
  ["pytest.log", ["sort.go"], true],
  ["pkg/__init__.py.bak", ["pkg/__init__.py"], true],
  ["src/a.c~", ["."], true],
  ["tests/__pycache__/a.pyc", ["."], true],
  ["src/backup.ts", ["."], false],
  ["examples/hello.out", ["."], false],
  ["testdata/patch.orig", ["."], false],
  ["expected.out", ["expected.out"], false],
  ["samples/a.bak", ["samples/"], false],
] as const)("%s, in a task that touches %j, is scratch: %s", ([path, touches, isScratch]) => {
  const contract = draftContract({ tasks: [{ id: "a", touches: [...touches] }] });
  expect(scratchOf(policyOf(contract), contract.tasks[0])(path)).toBe(isScratch);
});
