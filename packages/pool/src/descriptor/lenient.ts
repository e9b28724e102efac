import * as z from "zod/mini";

/** A field that another program may leave out, or change in a later version. */
export const maybe = <T extends z.ZodMiniType>(schema: T): z.ZodMiniCatch<z.ZodMiniOptional<T>> =>
  z.catch(z.optional(schema), undefined);

export const maybeNumber = (): ReturnType<typeof maybe<z.ZodMiniNumber<number>>> => maybe(z.number());

export type Parsed<Lazy extends () => z.ZodMiniType> = z.output<ReturnType<Lazy>>;

/** What another program printed, if it is JSON of this shape. */
export function parsedAs<T extends z.ZodMiniType>(schema: T, text: string): z.output<T> | undefined {
  try {
    return z.safeParse(schema, JSON.parse(text.trim())).data;
  } catch {
    return undefined;
  }
}

export const lastLine = (text: string): string => text.trim().split("\n").at(-1)?.trim() ?? "";

/** The end of a long text. A word that the cut would split is left out, as it may be a secret. */
export function tailOf(text: string, length: number): string {
  return text.length <= length ? text : text.slice(-length).replace(/^\S{1,256}/, "");
}
