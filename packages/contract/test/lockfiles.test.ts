import { expect, test } from "vitest";
import { followsManifest, isLockedBy } from "../src/lockfiles.ts";

test.each([
  ["pnpm-lock.yaml", "package.json", true],
  ["pnpm-lock.yaml", "./packages/a/package.json", true],
  ["web/yarn.lock", "web/apps/a/package.json", true],
  ["../../Cargo.lock", "Cargo.toml", true],
  ["Gemfile.lock", "shop.gemspec", true],
  ["tools/go.sum", "tools/go.mod", true],
  ["go.work.sum", "tools/go.mod", true],
  ["go.sum", "tools/go.mod", false],
  ["web/yarn.lock", "package.json", false],
  ["web/yarn.lock", "website/package.json", false],
  ["../other/Cargo.lock", "Cargo.toml", false],
  ["Cargo.lock", "../Cargo.toml", false],
  ["Cargo.lock", "package.json", false],
  ["my-package-lock.json", "package.json", false],
])("%s follows %s: %s", (lockfile, manifest, expected) => {
  expect(followsManifest(lockfile, manifest)).toBe(expected);
});

test.each([
  ["package-lock.json", "pnpm-lock.yaml", true],
  ["packages/a/package-lock.json", "pnpm-lock.yaml", true],
  ["uv.lock", "poetry.lock", true],
  ["package-lock.json", "docs/yarn.lock", false],
  ["fuzz/Cargo.lock", "Cargo.lock", false],
  ["go.work.sum", "go.sum", false],
  ["uv.lock", "yarn.lock", false],
])("%s is made needless by %s: %s", (lockfile, other, expected) => {
  expect(isLockedBy(lockfile, other)).toBe(expected);
});
