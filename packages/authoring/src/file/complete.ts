import type { PlanFile } from "./schema.ts";

/** The text with those of `fields` that it lacks, and with its comments. A text that is no mapping comes back as it is. */
export async function withMissingFields(text: string, fields: Partial<PlanFile>): Promise<string> {
  const yaml = await import("yaml");
  const document = yaml.parseDocument(text);
  const missing = Object.entries(fields).filter(([name]) => !document.has(name));
  if (document.errors.length > 0 || !yaml.isMap(document.contents) || missing.length === 0) return text;
  for (const [name, value] of missing) document.set(name, value);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
