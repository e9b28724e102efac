/* Go, Rust, C and C++. Their `setup` builds nothing: it would run again after every change to a source file. */
import { firstIn, type ProjectFolder, upwardsFrom } from "./folder.ts";
import type { ExampleTask, Toolchain } from "./toolchain.ts";

export function go(folder: ProjectFolder): Toolchain | undefined {
  if (!firstIn(folder, "go.mod")) return undefined;
  const hasLinter = folder.list().some((name) => /^\.golangci\.(ya?ml|toml|json)$/.test(name));
  return {
    source: "go.mod",
    setup: firstIn(folder, "go.sum") && !firstIn(folder, "vendor") ? "go mod download" : undefined,
    test: "go test ./...",
    lint: hasLinter ? "golangci-lint run" : "go vet ./...",
    example: (name): ExampleTask => ({
      source: `${name}.go`,
      test: `${name}_test.go`,
      check: `go test -run Test${name.charAt(0).toUpperCase()}${name.slice(1)} .`,
    }),
  };
}

export function rust(folder: ProjectFolder): Toolchain | undefined {
  if (!firstIn(folder, "Cargo.toml")) return undefined;
  const manifest = folder.read("Cargo.toml");
  const all = /^\[workspace\]/m.test(manifest) ? " --workspace" : "";
  // Many libraries ignore their lockfile, and a workspace then has none to be held to.
  const isLocked = upwardsFrom(folder).some(
    (one) => firstIn(one, "Cargo.lock") && !/^(\*\*)?\/?Cargo\.lock\s*$/m.test(one.read(".gitignore")),
  );
  const usesClippy =
    firstIn(folder, "clippy.toml", ".clippy.toml") || /\bclippy\b/.test(manifest + workflowsIn(folder));
  return {
    source: "Cargo.toml",
    setup: isLocked ? "cargo fetch --locked" : "cargo fetch",
    test: `cargo test${all}`,
    lint: usesClippy ? `cargo clippy${all} --all-targets` : undefined,
    example: (name): ExampleTask => ({
      source: "src/",
      test: `tests/${name}.rs`,
      check: `cargo test --test ${name}`,
    }),
  };
}

export function cmake(folder: ProjectFolder): Toolchain | undefined {
  if (!firstIn(folder, "CMakeLists.txt")) return undefined;
  const lists = folder.read("CMakeLists.txt");
  // Libraries often build their tests only when asked.
  const switches = Array.from(lists.matchAll(TESTS_OFF), ([, name]) => ` -D${name}=ON`).join("");
  const hasTests = /^\s*(enable_testing\s*\(|include\s*\(\s*CTest\b|add_subdirectory\s*\(\s*tests?\b)/im.test(
    lists,
  );
  const ctest = "cmake --build build && ctest --test-dir build --output-on-failure";
  return {
    source: "CMakeLists.txt",
    setup: `cmake -S . -B build${switches}`,
    test: hasTests ? ctest : "cmake --build build",
    example: (name): ExampleTask => ({
      source: "src/",
      test: "tests/",
      check: `${ctest} -R ${name}`,
    }),
  };
}

const TESTS_OFF =
  /^\s*option\s*\(\s*((?:\w+_)?(?:BUILD|ENABLE|WITH)_TEST(?:S|ING)?)\s+"[^"]*"\s*(?:OFF\s*)?\)/gim;

function workflowsIn(folder: ProjectFolder): string {
  return folder
    .list(".github/workflows")
    .map((name) => folder.read(`.github/workflows/${name}`))
    .join("\n");
}
