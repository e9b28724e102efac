import { cut } from "@dwp/wire";

/** `slug` and `T-slug` name the same task; likewise for criteria and invariants. */
export function fullId(prefix: "T" | "AC" | "INV", name: string): string {
  return name.startsWith(`${prefix}-`) ? name : `${prefix}-${name}`;
}

export function shortId(id: string): string {
  return id.replace(/^(T|AC|INV)-/, "");
}

/** The 2 to 5 plain words that the standard wants in a folder's name. */
export function slugOf(name: string): string {
  const plain = name
    .normalize("NFKD")
    .replace(/\p{M}|['’]/gu, "")
    .toLowerCase();
  const words = (plain.match(/[a-z0-9]+/g) ?? ["new"]).slice(0, 5);
  return (words.length === 1 ? [...words, "plan"] : words).join("_");
}

/** A contract's title, else the words of its folder's name. */
export function nameOf({ title, plan }: { title?: string; plan: string }): string {
  return cut(title?.trim() ?? "", 200) || plan.replace(/^PLAN_(\d{3,}_(?=.+_))?/, "").replaceAll("_", " ");
}

/** Compares the names' words, in any script. Comparing slugs would not do, since different names can have one slug. */
export function isSameName(a: string, b: string): boolean {
  const wordsOf = (name: string): string =>
    name
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(" ") ?? name;
  return wordsOf(a) === wordsOf(b);
}
