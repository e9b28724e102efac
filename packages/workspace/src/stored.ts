import { dirname } from "node:path";
import { isFile, readText, writeAtomic } from "@dwp/io";
import { Refusal } from "@dwp/wire";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";

export interface StoredFile<T> {
  read(path: string): T | undefined;
  write(path: string, value: T): void;
}

export type ContentOf<File> = File extends StoredFile<infer T> ? T : never;

/** A kind of file that lies beside a workspace's checkout. */
export function storedFile<Shape extends z.core.$ZodShape>(
  format: string,
  shape: () => Shape,
): StoredFile<z.output<z.ZodMiniObject<Shape>>> {
  type Content = z.output<z.ZodMiniObject<Shape>>;
  const fits = lazyGuard(() => z.object({ ...shape(), schema: z.literal(format) }));
  return {
    read(path): Content | undefined {
      if (!isFile(path)) return undefined;
      const content = parseIfValid(readText(path), fits);
      if (content) return content as unknown as Content;
      throw new Refusal({
        code: "unknown_format",
        message: `${path} is not a ${format} file.`,
        next: `If a newer dwp wrote it, upgrade. Otherwise move ${dirname(path)} away.`,
      });
    },
    write: (path, value) => writeAtomic(path, `${JSON.stringify({ schema: format, ...value })}\n`),
  };
}
