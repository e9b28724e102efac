/* Read, decide, write: every file is merged in memory before the first one is touched. */
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { listDir, readText, resolveInside, writeAtomic } from "@dwp/io";
import { sha256 } from "@dwp/wire";
import { ORIGINALS_FILE, type Originals, readOriginals, writeOriginals } from "./originals.ts";
import { type Piece, unmergeable } from "./piece.ts";

/** A file's whole text, or null where there is no file. */
type Content = string | null;

export interface Change {
  readonly piece: Piece;
  readonly before: Content;
  readonly after: Content;
  readonly remarks: readonly string[];
}

export function addition(root: string, piece: Piece): Change {
  const before = contentOf(root, piece);
  const after = edited(before, piece.add);
  return { piece, before, after, remarks: piece.remarks?.(plain(after)) ?? [] };
}

export function removal(root: string, piece: Piece): Change {
  const before = contentOf(root, piece);
  const original = originalOf(readOriginals(root), piece, before);
  if (original !== undefined) return { piece, before, after: original, remarks: [] };
  const left = edited(before, piece.remove);
  return {
    piece,
    before,
    after: left === (before ?? "") ? before : plain(left) === "" ? null : left,
    remarks: [],
  };
}

export const alters = ({ before, after }: Change): boolean => before !== after;

/** Whether the file holds anything of dwp's. */
export function isPresent(root: string, piece: Piece): boolean {
  return alters(removal(root, piece));
}

export function applyAdditions(root: string, changes: readonly Change[]): void {
  const due = changes.filter(alters);
  if (due.length === 0) return;
  const originals = readOriginals(root);
  for (const { piece, before, after } of due) {
    const known = originalOf(originals, piece, before);
    const isUntouched = edited(before, piece.remove) === (before ?? "");
    const original = known === undefined && isUntouched ? before : known;
    if (original !== undefined) originals[piece.path] = { before: original, after: sha256(after ?? "") };
  }
  writeOriginals(root, originals);
  for (const { piece, after } of due) put(root, piece.path, after);
}

export function applyRemovals(root: string, changes: readonly Change[]): void {
  for (const { piece, after } of changes.filter(alters)) put(root, piece.path, after);
  const kept = Object.entries(readOriginals(root)).filter(
    ([path]) => !changes.some(({ piece }) => piece.path === path),
  );
  if (kept.length > 0) writeOriginals(root, Object.fromEntries(kept));
  else if (existsSync(join(root, ORIGINALS_FILE))) put(root, ORIGINALS_FILE, null);
}

/** Undefined unless the file is exactly as init left it. */
function originalOf(originals: Originals, { path }: Piece, content: Content): Content | undefined {
  const record = originals[path];
  return content !== null && record?.after === sha256(content) ? record.before : undefined;
}

function contentOf(root: string, { path }: Piece): Content {
  const real = resolveInside(root, path);
  if (real === undefined) throw unmergeable(path, "leads out of the repository");
  if (!existsSync(real)) return null;
  // `readText` refuses what is not UTF-8, but drops the BOM that has to be kept.
  readText(real);
  return readFileSync(real, "utf8");
}

const BOM = "\ufeff";

/** A piece sees neither a BOM nor CRLF, and the file keeps both. */
function edited(content: Content, edit: (text: string) => string): string {
  const text = edit(plain(content));
  return `${content?.startsWith(BOM) ? BOM : ""}${usesCrlf(content ?? "") ? text.replaceAll("\n", "\r\n") : text}`;
}

function plain(content: Content): string {
  const text = content?.replace(/^\ufeff/, "") ?? "";
  return usesCrlf(text) ? text.replaceAll("\r\n", "\n") : text;
}

function usesCrlf(text: string): boolean {
  return text.includes("\r\n") && !/(?<!\r)\n/.test(text);
}

function put(root: string, path: string, content: Content): void {
  if (content === null) deleteWithEmptied(root, path);
  else writeAtomic(resolveInside(root, path) as string, content);
}

function deleteWithEmptied(root: string, path: string): void {
  rmSync(join(root, path), { recursive: true });
  const folder = dirname(path);
  if (folder !== "." && listDir(join(root, folder)).length === 0) deleteWithEmptied(root, folder);
}
