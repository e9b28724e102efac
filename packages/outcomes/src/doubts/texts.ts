/* The texts of git's objects. */
import { git, gitBytes } from "@dwp/io/git";

const MOST_TEXT_BYTES = 1024 ** 2;
const MOST_KEPT_LENGTH = 16 * 1024 ** 2;

/** A lead meets each task's files again when it examines the tasks behind it, and an object never changes. */
const kept = { texts: new Map<string, string>(), length: 0 };

/** By id. An object that is large or no text has its id in place of its content. */
export async function textsOf(top: string, ids: readonly string[]): Promise<Map<string, string>> {
  const texts = new Map(ids.map((id) => [id, kept.texts.get(id) ?? id]));
  const unread = [...texts.keys()].filter((id) => !kept.texts.has(id));
  if (unread.length === 0) return texts;
  if (kept.length > MOST_KEPT_LENGTH) Object.assign(kept, { texts: new Map(), length: 0 });
  for (const [id, text] of await read(top, unread)) {
    texts.set(id, text);
    kept.texts.set(id, text);
    kept.length += text.length;
  }
  return texts;
}

async function read(top: string, ids: readonly string[]): Promise<[id: string, text: string][]> {
  const listing = await git(top, ["cat-file", "--batch-check"], { input: ids.join("\n") });
  const blobs = Array.from(listing.matchAll(/^(\w+) blob (\d+)$/gm), ([header, id = "", size]) => ({
    header,
    id,
    size: Number(size),
  })).filter(({ size }) => size <= MOST_TEXT_BYTES);
  const bytes = await gitBytes(top, ["cat-file", "--batch"], { input: blobs.map(({ id }) => id).join("\n") });
  let at = 0;
  return blobs.map(({ header, id, size }) => {
    const content = bytes.subarray(at + header.length + 1, at + header.length + 1 + size);
    at += header.length + size + 2;
    return [id, content.includes(0) ? id : content.toString()];
  });
}
