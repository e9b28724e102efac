/** The standard orders by code point; `sort()` alone puts astral characters before U+E000. */
export function byCodePoint(a: string, b: string): number {
  for (let index = 0; index < a.length && index < b.length; index += 1) {
    const difference = (a.codePointAt(index) as number) - (b.codePointAt(index) as number);
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

/** The standard's lengths count code points. */
export function lengthOf(text: string): number {
  return [...text].length;
}

export function cut(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : [...text].slice(0, maxLength).join("");
}

/** The last `maxLength` characters, where `cut` keeps the first. */
export function cutToEnd(text: string, maxLength: number): string {
  return [...text].slice(-maxLength).join("");
}

/** Sets another program's output apart, inside one of our messages. */
export function quotedOutput(output: string): string {
  return output.replace(/^/gm, "  | ");
}

/** Blank by Python's idea of whitespace, which has U+001C-001F and U+0085 and lacks U+FEFF. */
export function isBlank(text: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are whitespace to Python
  return !/[^\s\x1c-\x1f\x85]|\ufeff/.test(text);
}

/** Shows control and bidirectional characters as escapes, so that text cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** `a, b, c and 7 more`: a list that stays readable in a message. */
export function someOf(items: readonly string[], most = 10): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
