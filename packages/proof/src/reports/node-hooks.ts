/*
 * Jest, vitest and mocha name their tests only when given a flag, and the command may be deep in a package script.
 * So Node preloads a script that adds the flag in the runner's own process. Each runner then writes `<runner>-<pid>.json`
 * beside it, in jest's format. An empty one was begun and never finished.
 */
import { SUITE_SEPARATOR, type TestResult } from "./report.ts";

export const PRELOAD = "preload.cjs";
export const EXITS = "exited.txt";

const PRELOAD_SOURCE = String.raw`
const fs = require("node:fs");
const path = require("node:path");
const { argv, env, execArgv } = process;
const has = (flag) => argv.slice(2).some((word) => flag.test(word));
const here = (name) => path.join(__dirname, name);
const runner = /node_modules.*\/_?(jest|vitest|mocha)(\.[cm]?js)?$/.exec(argv[1] ?? "")?.[1];
const report = here(runner + "-" + process.pid + ".json");

function addFlags(...flags) {
  argv.splice(argv.includes("--") ? argv.indexOf("--") : argv.length, 0, ...flags);
}

function majorOf(name) {
  return Number.parseInt(require("node:module").createRequire(fs.realpathSync(argv[1]))(name + "/package.json").version);
}

function hook() {
  // The tests, and what they start, get the environment that they would have had.
  if (runner || env.NODE_TEST_CONTEXT) {
    env.NODE_OPTIONS = (env.NODE_OPTIONS ?? "").replace("--require " + JSON.stringify(__filename), "").trim();
    if (env.NODE_OPTIONS === "") delete env.NODE_OPTIONS;
  }
  if (!execArgv.includes("--test") && !execArgv.includes("--test-force-exit")) {
    let hasDrained = false;
    process.once("beforeExit", () => (hasDrained = true));
    process.once("exit", (code) => {
      const hasTests = process.moduleLoadList.includes("NativeModule test");
      if (code === 0 && hasTests && !hasDrained && fs.existsSync(__dirname)) fs.appendFileSync(here("${EXITS}"), argv[1] + "\n");
    });
  }
  if (has(/^(-[hvV]|--(help|version|init|list.*|showConfig|clearCache|watch(All)?)|init|list|bench)$/)) return;
  if (runner === "jest" && !has(/^--(json|output-?file)\b/i)) {
    fs.writeFileSync(report, "");
    addFlags("--json", "--outputFile=" + report);
  } else if (runner === "mocha" && majorOf("mocha") >= 9) {
    fs.writeFileSync(report, "");
    env.DWP_TEST_REPORT = report;
    addFlags("--require=" + here("mocha.cjs"));
  } else if (runner === "vitest") {
    addFlags(...(has(/^--reporter\b/) ? [] : ["--reporter=default"]), "--reporter=" + here("vitest.mjs"));
  }
}

try {
  if (require("node:worker_threads").isMainThread) hook();
} catch {
  // A check must never fail for want of a report.
}
`;

const MOCHA_SOURCE = `
exports.mochaGlobalSetup = function () {
  const testResults = [];
  const note = (status) => (test) =>
    testResults.push({
      name: test.file,
      status,
      assertionResults:
        test.type === "hook" ? [] : [{ ancestorTitles: test.titlePath().slice(0, -1), title: test.title, status }],
    });
  const write = () => require("node:fs").writeFileSync(process.env.DWP_TEST_REPORT, JSON.stringify({ testResults }));
  this.on("pass", note("passed")).on("fail", note("failed")).on("pending", note("pending")).on("end", write);
};
`;

const VITEST_SOURCE = `
import { writeFileSync } from "node:fs";

const STATUSES = { pass: "passed", fail: "failed" };
const testsOf = (suite, ancestorTitles) =>
  suite.tasks.flatMap((task) =>
    task.tasks
      ? testsOf(task, [...ancestorTitles, task.name])
      : { ancestorTitles, title: task.name, status: STATUSES[task.fails ? "" : task.result?.state] },
  );

export default class {
  onFinished(files = []) {
    const testResults = files.map((file) => ({
      name: file.filepath,
      status: STATUSES[file.result?.state],
      assertionResults: testsOf(file, []),
    }));
    writeFileSync(new URL("vitest-" + process.pid + ".json", import.meta.url), JSON.stringify({ testResults }));
  }

  onTestRunEnd(modules) {
    this.onFinished(modules.map(({ task }) => task));
  }
}
`;

/** By file name. They go into one folder, which also receives the reports. */
export const HOOKS: Readonly<Record<string, string>> = {
  [PRELOAD]: PRELOAD_SOURCE,
  "mocha.cjs": MOCHA_SOURCE,
  "vitest.mjs": VITEST_SOURCE,
};

interface JestReport {
  readonly testResults?: readonly {
    readonly name?: string;
    readonly status?: string;
    readonly assertionResults?: readonly { ancestorTitles?: string[]; title: string; status?: string }[];
  }[];
}

/** Throws if it is not JSON. */
export function parseJestReport(json: string): TestResult[] {
  const { testResults = [] }: JestReport = JSON.parse(json);
  return testResults.flatMap(({ name: file, status: ofFile, assertionResults = [] }) => {
    const tests = assertionResults.map(
      ({ ancestorTitles = [], title, status }): TestResult => ({
        name: [...ancestorTitles, title].join(SUITE_SEPARATOR),
        file,
        status: status === "passed" || status === "failed" ? status : "skipped",
      }),
    );
    const failsAsWhole = ofFile === "failed" && tests.every(({ status }) => status !== "failed");
    return failsAsWhole ? [...tests, { name: "", file, status: "failed" as const }] : tests;
  });
}
