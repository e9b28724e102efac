/*
 * One publication is one commit. Its tree holds `publication.json`, the plan's files under `plan/`, and under `trees/`
 * the snapshots that open attempts are judged by. The commits that it names are among its ancestors, so a single
 * ref carries everything, and nobody can fetch records without the work that they describe.
 */
import { git, gitBytes } from "@dwp/io/git";
import { describeProblems, orThrow, parseDocument, Refusal } from "@dwp/wire";
import { patterned, validate } from "@dwp/wire/schema";
import * as z from "zod/mini";

export const PUBLICATION_FILE = "publication.json";
export const PUBLICATION_SCHEMA = "dwp/publication/v1";
export const PLAN_FOLDER = "plan";

export interface Publication {
  readonly schema: typeof PUBLICATION_SCHEMA;
  readonly plan: string;
  /** The lead that published it, if a `dwp run` did. */
  readonly lead?: { readonly name: string; readonly epoch: number };
  readonly last_seq: number;
  /** The tip of the plan's work. */
  readonly work: string;
  /** No `dwp run` has led the plan, so its work is whatever is checked out. */
  readonly by_hand?: boolean;
  /** The tasks' branches and starting revisions, by the name of their ref. */
  readonly refs: Readonly<Record<string, string>>;
  /** The addons that were enabled in the clone that published it. */
  readonly addons: readonly string[];
  /** The SHA-256 that each redacted file had before. */
  readonly redacted: Readonly<Record<string, string>>;
}

export const objectId = (): z.ZodMiniString<string> => patterned(/^[0-9a-f]{40,64}$/, "a commit or a digest");

export function publicationSchema(): z.ZodMiniType<Publication> {
  return z.object({
    schema: z.literal(PUBLICATION_SCHEMA),
    plan: z.string(),
    lead: z.optional(z.object({ name: z.string(), epoch: z.int() })),
    last_seq: z.int(),
    work: objectId(),
    by_hand: z.optional(z.boolean()),
    refs: z.record(z.string(), objectId()),
    addons: z.array(z.string()),
    redacted: z.record(z.string(), objectId()),
  });
}

export async function readPublication(root: string, commit: string): Promise<Publication> {
  const source = `${commit}:${PUBLICATION_FILE}`;
  const document = orThrow(parseDocument(await git(root, ["cat-file", "blob", source]), source));
  const checked = validate(publicationSchema(), document.value);
  if (checked.ok) return checked.value;
  throw badPublication(describeProblems(PUBLICATION_FILE, checked.problems).join("; "));
}

/** The blob of each plan-relative file. */
export async function publishedFiles(root: string, commit: string): Promise<Map<string, string>> {
  const listing = await git(root, ["ls-tree", "-r", "-z", "--full-tree", `${commit}:${PLAN_FOLDER}`]);
  const files = new Map<string, string>();
  for (const [, mode, blob = "", file = ""] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    if (mode !== "100644") throw badPublication(`${file} is not a plain file`);
    files.set(file, blob);
  }
  return files;
}

export async function readBlobs(root: string, blobs: readonly string[]): Promise<Buffer[]> {
  const input = blobs.map((blob) => `${blob}\n`).join("");
  const stream = await gitBytes(root, ["cat-file", "--batch=%(objectsize)"], { input });
  let at = 0;
  return blobs.map(() => {
    const start = stream.indexOf("\n", at) + 1;
    const end = start + Number(stream.toString("latin1", at, start));
    at = end + 1;
    return stream.subarray(start, end);
  });
}

export function badPublication(fault: string): Refusal {
  return new Refusal({
    code: "bad_publication",
    message: `The remote's records are not what dwp publishes: ${fault}. Nothing was changed here.`,
    next: "If a newer dwp published them, upgrade. Otherwise find out who else pushes to refs/dwp/.",
  });
}
