/* Tests that live in the file which they test: Rust's `#[cfg(test)]`, and vitest's `import.meta.vitest`. */
import { posix } from "node:path";
import { type RustItem, rustItems } from "./rust-items.ts";

export interface ChangedSource {
  /** Absent for a new file. */
  readonly before?: string;
  readonly now: string;
}

type Sources = ReadonlyMap<string, ChangedSource>;

const VITEST_BLOCK = /^if \(import\.meta\.vitest\) \{(?:.*\};?$|[\s\S]*?^\})/gm;
const RUST_TEST_FILE = /(^|\/)(tests|benches)\/|(^|[/_])tests?\.rs$/;

export const SOURCE_FILE = /\.(rs|[cm]?[jt]sx?)$/;

/** A Rust file with no test of its own may still lead to one, through a `mod`. */
export function mayHoldInlineTests(path: string, text: string): boolean {
  return path.endsWith(".rs") || text.includes("import.meta.vitest");
}

/** For each of these files that holds tests, its old code with today's tests. */
export function oldCodeWithNewTests(sources: Sources): Map<string, string> {
  const grafts = new Map<string, string>();
  for (const [path, { before, now }] of sources) {
    if (!path.endsWith(".rs")) {
      const tests = now.match(VITEST_BLOCK);
      if (tests) grafts.set(path, `${(before ?? "").replace(VITEST_BLOCK, "")}\n${tests.join("\n")}\n`);
    } else if (before !== undefined) graftRust(path, sources, grafts);
  }
  return grafts;
}

/** Whether the file has tests. A new file is part of the crate only through a `mod`, so it is reached from there. */
function graftRust(path: string, sources: Sources, grafts: Map<string, string>, isAllTests = false): boolean {
  const { before = "", now } = sources.get(path) as ChangedSource;
  const [old, present] = [rustItems(before), rustItems(now)];
  const isWhole = isAllTests || RUST_TEST_FILE.test(path) || /^#!\[cfg\(test\)\]/m.test(now);
  const leadsToTests = ({ module, isTest }: RustItem): boolean => {
    const child = module && filesOfModule(path, module).find((file) => sources.has(file));
    if (!child || grafts.has(child) || sources.get(child)?.before !== undefined) return false;
    return graftRust(child, sources, grafts, isWhole || isTest);
  };
  const tests = present.flatMap((item) => {
    const isNewModule = leadsToTests(item) && !old.some(({ module }) => module === item.module);
    // The file's own doc comment may only stand at its top.
    const text = item.text.replace(/^\/\/!.*/gm, "");
    if (item.isTest) return [text];
    return isNewModule ? [`\n#[cfg(test)]\n${text}`] : [];
  });
  const code = old.flatMap(({ text, isTest }) => (isTest ? [] : text));
  if (isWhole || tests.length > 0)
    grafts.set(path, isWhole ? now : `${[...code, "\n", ...tests].join("")}\n`);
  return grafts.has(path);
}

/** A crate's root and a `mod.rs` keep their modules beside them, and any other file in a folder of its name. */
function filesOfModule(parent: string, name: string): string[] {
  const folders = [parent.slice(0, -".rs".length), posix.dirname(parent)];
  return folders.flatMap((folder) => [posix.join(folder, `${name}.rs`), posix.join(folder, name, "mod.rs")]);
}
