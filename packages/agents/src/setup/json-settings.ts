import { type FieldPath, isJsonObject, type Json, type JsonObject, pathText } from "@dwp/wire";
import { evaluate, parse } from "@humanwhocodes/momoa";
import { appendEntry, removeEntry } from "./json-text.ts";
import { type Piece, unmergeable } from "./piece.ts";

/** Among `keys`, stands for the elements of an array. */
export const EACH = "*";

/** Entries that dwp keeps at one path of a settings file. */
export interface Setting {
  readonly keys: readonly string[];
  readonly values: readonly Json[];
  /** Further members for the object that holds the list of values, such as a hook group's `matcher`. */
  readonly beside?: JsonObject;
  /** Recognizes dwp's entries by their command line, so that a timeout that the person changed is kept. */
  readonly ours: RegExp;
  /** Shown when the path holds one value, and that is the person's. */
  readonly ifTaken?: string;
}

interface SettingsFile {
  readonly path: string;
  readonly holds: string;
  /** Whether the agent that reads the file allows comments. */
  readonly mode: "json" | "jsonc";
}

interface Found {
  readonly path: FieldPath;
  readonly line: string;
}

export function jsonSettings(file: SettingsFile, settings: readonly Setting[]): Piece {
  const isBlank = (text: string): boolean => text.trim() === "";
  return {
    path: file.path,
    holds: file.holds,
    add: (text) => settings.reduce((sofar, one) => apply(file, sofar, one), isBlank(text) ? "{}\n" : text),
    remove(text): string {
      // A file with nothing of dwp's need not be readable.
      if (!text.includes("dwp")) return text;
      const left = settings.reduce((sofar, one) => apply(file, sofar, { ...one, values: [] }), text);
      return left !== text && /^\s*\{\s*\}\s*$/.test(left) ? "" : left;
    },
    remarks: (text) =>
      settings.flatMap(({ keys, ours, ifTaken }) =>
        ifTaken && !isBlank(text) && find(read(file, text), keys).some(({ line }) => !ours.test(line))
          ? [ifTaken]
          : [],
      ),
  };
}

/** Makes dwp's entries at the setting's path be its values, and no others. */
function apply(file: SettingsFile, text: string, setting: Setting): string {
  const { keys, values, ours } = setting;
  const found = find(read(file, text), keys);
  const wanted = values.map(lineOf);
  const stale = found.find(({ line }) => ours.test(line) && !wanted.includes(line));
  if (stale) return apply(file, removeWithEmptied(file, text, stale.path, setting), setting);
  if (found.length > 0 && !keys.includes(EACH)) return text;
  return values
    .filter((value) => !found.some(({ line }) => line === lineOf(value)))
    .reduce<string>((sofar, value) => insert(file, sofar, setting, value), text);
}

function insert(file: SettingsFile, text: string, { keys, beside }: Setting, value: Json): string {
  let node = read(file, text);
  for (const [depth, step] of keys.entries()) {
    const path = keys.slice(0, depth);
    const rest = nested(keys.slice(depth + 1), value, beside);
    if (step === EACH && Array.isArray(node)) return appendEntry(text, path, undefined, rest);
    if (step === EACH || !isJsonObject(node))
      throw unmergeable(
        file.path,
        `has a "${pathText("", path)}" that is not an ${step === EACH ? "array" : "object"}`,
      );
    if (node[step] === undefined) return appendEntry(text, path, step, rest);
    node = node[step];
  }
  return text;
}

function nested([step, ...rest]: readonly string[], value: Json, beside?: JsonObject): Json {
  if (step === undefined) return value;
  const inner = nested(rest, value, beside);
  return step === EACH ? [inner] : { ...(rest.length === 1 ? beside : {}), [step]: inner };
}

/** An entry's containers go with it, if it is all that they hold. */
function removeWithEmptied(file: SettingsFile, text: string, path: FieldPath, setting: Setting): string {
  const parent = path.slice(0, -1);
  const siblings = parent.reduce<unknown>(
    (node, step) => Reflect.get(node as object, step),
    read(file, text),
  );
  const kept = Object.keys(siblings as object).filter((key) => setting.beside?.[key] === undefined);
  const isAlone = parent.length > 0 && kept.length === 1;
  return isAlone ? removeWithEmptied(file, text, parent, setting) : removeEntry(text, path);
}

function find(node: Json | undefined, [step, ...rest]: readonly string[], path: FieldPath = []): Found[] {
  if (node === undefined) return [];
  if (step === undefined) return [{ path, line: lineOf(node) }];
  if (step !== EACH) return isJsonObject(node) ? find(node[step], rest, [...path, step]) : [];
  return Array.isArray(node) ? node.flatMap((item, index) => find(item, rest, [...path, index])) : [];
}

function lineOf(value: Json): string {
  return isJsonObject(value) ? [value.command, value.args ?? []].flat().join(" ") : String(value);
}

function read({ path, mode }: SettingsFile, text: string): Json {
  let value: Json;
  try {
    value = evaluate(parse(text, { mode })) as Json;
  } catch (error) {
    throw unmergeable(
      path,
      `is not valid JSON (${(error as Error).message.replace(/\.? \((\d+):(\d+)\)$/, " at line $1, column $2")})`,
    );
  }
  if (!isJsonObject(value)) throw unmergeable(path, "is not a JSON object");
  return value;
}
