// Prints every folder and file of a scene's repository and state folder, as gzipped JSON. Latin-1 carries any bytes.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const base = process.argv[2];
const entries = readdirSync(base, { recursive: true })
  .filter((path) => /^(repo|state)\b/.test(path))
  .sort()
  .map((path) => {
    const stat = statSync(join(base, path));
    return { path, mode: stat.mode & 0o777, text: stat.isFile() ? readFileSync(join(base, path), "latin1") : undefined };
  });
process.stdout.write(gzipSync(JSON.stringify(entries, null, 1), { level: 9 }));
