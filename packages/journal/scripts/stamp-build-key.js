/* Runs after tsc. An installed library has no sources to compute its build key from, so it ships the key as a constant. */
import { writeFileSync } from "node:fs";
import { buildKey } from "../dist/build-key.js";

writeFileSync(
  new URL("../dist/build-key.js", import.meta.url),
  `export const buildKey = () => "${buildKey()}";\n`,
);
