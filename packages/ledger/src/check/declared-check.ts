import { shellTokens } from "@dwp/wire/shell";

/** Whether `given` is the declared check: the same text, or the same words in an array. */
export function isDeclaredCheck(given: string | readonly string[], declared: string): boolean {
  if (typeof given === "string") return given.trim() === declared.trim();
  const words = shellTokens(declared);
  return given.length === words.length && words.every(({ text }, index) => text === given[index]);
}
