import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "@dwp/io";
import { prettyJson } from "@dwp/wire";
import * as z from "zod/mini";
import { type Env, stateDir } from "../account/environment.ts";
import { parsedAs } from "../descriptor/lenient.ts";

export interface StateFile<T> {
  /** Undefined for a missing or damaged file. That is safe, because everything kept here expires anyway. */
  read(): T | undefined;
  write(value: T): void;
}

/** A file in the machine's state folder, in the format `dwp/<format>/v1`. */
export function stateFile<T extends z.ZodMiniType>(
  env: Env,
  name: string,
  format: string,
  shape: T,
): StateFile<z.output<T>> {
  const path = join(stateDir(env), name);
  const schema = `dwp/${format}/v1`;
  return {
    read(): z.output<T> | undefined {
      const stored = parsedAs(z.object({ schema: z.literal(schema), value: z.unknown() }), contentOf(path));
      return z.safeParse(shape, stored?.value).data;
    },
    write: (value) => writeAtomic(path, prettyJson({ schema, value }), { mode: 0o600 }),
  };
}

function contentOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
