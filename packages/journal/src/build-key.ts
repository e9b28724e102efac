/*
 * This module runs as written only from the sources, as under vitest. The library build and the CLI's bundler each call
 * it once and put a constant in its place, so all three forms of the same sources share their checkpoints.
 * It imports only from Node, so that a build script can load it alone.
 */
import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

let key: string | undefined;

/** Changes whenever the code of any dwp library does. What is cached under one key is never read under another. */
export function buildKey(): string {
  if (key === undefined) {
    const packagesDir = workspacePackagesDir();
    // Without the sources nothing says which code this is, so no other process may trust what it caches.
    key = packagesDir === undefined ? randomUUID() : digestOfSources(packagesDir);
  }
  return key;
}

/** Covers each package's `src/` and its manifest, which pins its dependencies. */
export function digestOfSources(packagesDir: string): string {
  const hash = createHash("sha256");
  for (const name of readdirSync(packagesDir).sort()) {
    const [manifest, sources] = [`${name}/package.json`, `${name}/src`];
    if (!existsSync(join(packagesDir, manifest)) || !existsSync(join(packagesDir, sources))) continue;
    for (const file of [manifest, ...filesUnder(packagesDir, sources).sort()])
      hash
        .update(`${file}\0`)
        .update(readFileSync(join(packagesDir, file)))
        .update("\0");
  }
  return hash.digest("hex").slice(0, 32);
}

function filesUnder(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return filesUnder(root, path);
    return entry.isFile() ? [path] : [];
  });
}

function workspacePackagesDir(): string | undefined {
  try {
    const dir = fileURLToPath(new URL("../..", import.meta.url));
    return existsSync(join(dir, "journal/src/build-key.ts")) ? dir : undefined;
  } catch {
    // A CommonJS bundle has no `import.meta`.
    return undefined;
  }
}
