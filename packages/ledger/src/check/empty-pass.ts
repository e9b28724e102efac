import { cut } from "@dwp/wire";
import { SIGNS, type Tally } from "./runners.ts";
import { isSilentByDesign } from "./silent-tools.ts";
import { unwrapperFor } from "./wrappers.ts";

export interface JudgedCheck {
  readonly command: string;
  /** The policy allows silence, or this check has been seen to fail. */
  readonly silent: boolean;
  /** Set if the policy lets programs be quiet. It is given the last script that a package manager announced. */
  readonly isQuiet?: (script: string | undefined) => boolean;
  isHollowFile(testName: string): boolean;
}

/** Why dwp failed a check that exited 0: it printed nothing, ran no test, replayed a cache, or did not meet `expect`. */
export type ObjectionKind = "unfinished" | "silent" | "no_test" | "cached" | "unexpected";

export interface Objection {
  readonly kind: ObjectionKind;
  /** For people, with the next step. */
  readonly reason: string;
}

export interface EmptyPassJudge {
  read(line: string): void;
  /** Why an exit code of 0 proves nothing. Nothing if it is a true pass. */
  objection(): Objection | undefined;
}

const NONE_PASSED = "there are none, or all were skipped";
const TURBO_RAN = /^\s*Tasks: +[1-9]/;

/** One real test anywhere outweighs any number of empty packages or suites. */
export function judgeEmptyPass({ command, silent, isQuiet, isHollowFile }: JudgedCheck): EmptyPassJudge {
  const unwrap = unwrapperFor(command);
  // Most lines match none of the patterns, and one combined expression finds that out much faster than thirty.
  const anySign = new RegExp(SIGNS.map(({ line }) => line.source).join("|"));
  const tallies = new Map<string, Tally>();
  let mayBeSilent = silent || isSilentByDesign(command);
  let lastScript: string | undefined;
  let spoke = false;
  let ranTests = false;
  let emptyLine: string | undefined;
  let replayedLine: string | undefined;

  function read(line: string): void {
    const { speaker, text, isBanner, script } = unwrap(line);
    if (script !== undefined) {
      lastScript = script;
      mayBeSilent ||= isSilentByDesign(script);
    }
    // With --output-logs=none, turbo's count of tasks is all that there is to see.
    spoke ||= isBanner ? lastScript === undefined && TURBO_RAN.test(text) : text.trim() !== "";

    const sign = anySign.test(text) && SIGNS.find(({ line }) => line.test(text));
    if (!sign) return;
    const tally = tallies.get(speaker) ?? {};
    const summary = sign.read(sign.line.exec(text)?.slice(1) ?? [], { tally, isHollowFile });
    if (summary === undefined) return void tallies.set(speaker, tally);

    tallies.delete(speaker);
    if (summary === "replayed") replayedLine ??= quoted(text);
    else if (summary > 0) ranTests = true;
    else emptyLine ??= describeEmpty(tally, text);
  }

  function objection(): Objection | undefined {
    if (replayedLine !== undefined) {
      const reason = `The check replayed a cached result (${replayedLine}). Remove what turns the cache back on: turbo needs --force, and go test -count=1.`;
      return { kind: "cached", reason };
    }
    // Plain TAP has no summary line.
    const open = [...tallies.values()].flatMap(({ passed }) => passed ?? []);
    if (ranTests || open.some((passed) => passed > 0)) return undefined;
    if (emptyLine !== undefined || open.length > 0) {
      const reason = `The check exited 0, but no test ran and passed (${emptyLine ?? NONE_PASSED}). Write or unskip the tests; if the check's path or filter is wrong, amend the plan.`;
      return { kind: "no_test", reason };
    }
    if (spoke || mayBeSilent || isQuiet?.(lastScript)) return undefined;
    const reason =
      'The check exited 0 and printed nothing, so nothing shows that it checked anything. Make it print its result, or run it once while the work is still broken; if it is silent by design, amend the plan to set "silent" for it.';
    return { kind: "silent", reason };
  }

  return { read, objection };
}

function describeEmpty({ hollowFiles, passed }: Tally, summary: string): string {
  if (hollowFiles) return "node:test counted a file in which no test ran as a pass";
  return passed === 0 ? NONE_PASSED : quoted(summary);
}

function quoted(line: string): string {
  return `"${cut(line.replace(/\s+/g, " ").replace(/^[ =]+|[ =]+$/g, ""), 80)}"`;
}
