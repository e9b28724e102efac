import type { TestReport } from "@dwp/proof";
import { type CollectorRequest, collectReport } from "@dwp/proof/internal";
import type { Objection } from "./empty-pass.ts";
import { isHollowFile } from "./hollow-file.ts";
import { unwrapperFor } from "./wrappers.ts";

export interface ReportWatcher {
  /** What the check must run with. */
  readonly env: NodeJS.ProcessEnv;
  readonly dir: string | undefined;
  read(line: string, stream: number): void;
  /** `objection` says why an exit code of 0 is no pass. */
  end(): Promise<{ report?: TestReport; objection?: Objection }>;
  close(): void;
}

export function watchReport(request: CollectorRequest & { readonly cwd: string }): ReportWatcher {
  const { env, dir, read, collect, close } = collectReport(request);
  const unwrap = unwrapperFor(request.command);
  return {
    env,
    dir,
    close,
    read(line, stream): void {
      const { speaker, text } = unwrap(line);
      read(text, `${stream} ${speaker}`);
    },
    async end(): ReturnType<ReportWatcher["end"]> {
      const { report, unfinished } = await collect();
      const tests = report?.tests.map((test) => {
        const isFile = test.name === "" && test.status === "passed";
        const isHollow = isFile && isHollowFile(test.file ?? "", request.command, request.cwd);
        return isHollow ? { ...test, status: "skipped" as const } : test;
      });
      return {
        report: tests && { ...report, tests },
        objection: unfinished ? cutShort(unfinished) : undefined,
      };
    },
  };
}

function cutShort(runner: string): Objection {
  const reason = `The check exited 0, but ${runner} ended without its summary, so some tests never ran. Remove what ends the process early.`;
  return { kind: "unfinished", reason };
}
