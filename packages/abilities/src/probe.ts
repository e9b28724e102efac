import type { Ability } from "@dwp/config";
import { isJsonObject, type JsonObject, parseDocument, Refusal } from "@dwp/wire";
import { type Descriptor, descriptorProblems, type ReadDescriptor } from "./descriptor.ts";
import { detect, locate, type Machine, readAddonFile } from "./detect.ts";
import { isBuiltIn, laterInterfacesOf } from "./shipped.ts";

/** What was found of one enabled addon. It gives its abilities only if it is `compatible`. */
export interface AddonStatus {
  readonly descriptor_ok: boolean;
  readonly detected: boolean;
  readonly interface: number | null;
  readonly compatible: boolean;
  readonly provides: readonly Ability[];
  readonly reason: string | null;
  readonly version: string | null;
  readonly state?: "installed-without-surface";
  /** These two are its descriptor's, for a third party's addon whose transport works. */
  readonly transport?: Descriptor["transport"];
  readonly requires_grants?: Descriptor["requires_grants"];
}

const ABSENT = { descriptor_ok: true, detected: false, interface: null, compatible: false, version: null };

/** Validates the descriptor, looks for the addon, and compares its interface with the pinned one. */
export async function probeAddon(key: string, described: unknown, machine: Machine): Promise<AddonStatus> {
  const problems = descriptorProblems(key, described);
  if (problems.length > 0) return invalidAddon(problems);
  const descriptor = described as ReadDescriptor;
  const known = { ...ABSENT, provides: descriptor.provides_abilities };
  if (isBuiltIn(key)) return { ...known, detected: true, compatible: true, reason: null };

  const found = await detect(descriptor, machine);
  if (!found.detected) {
    return { ...known, reason: found.reason, ...(found.legacy && { state: "installed-without-surface" }) };
  }
  const major = wholeNumber(readInterface(descriptor.detect.interface_from ?? "", found.output, machine));
  const pinned = [descriptor.product?.interface ?? []].flat();
  const reason = mismatch(
    major,
    pinned.length > 0 ? [...new Set([...pinned, ...laterInterfacesOf(key)])] : [],
  );
  const version = versionIn(found.output);
  return { ...known, detected: true, interface: major, compatible: reason === null, reason, version };
}

export function invalidAddon(problems: readonly string[]): AddonStatus {
  const reason = `invalid descriptor (${problems.join("; ")})`;
  return { ...ABSENT, descriptor_ok: false, provides: [], reason };
}

export function versionIn(output: string): string | null {
  const document = jsonObjectIn(output);
  const text = document ? document.version : output;
  const version = typeof text === "string" && /\d+\.\d+\.\d+(-[0-9A-Za-z.]+)?/.exec(text)?.[0];
  return version ? `v${version}` : null;
}

function mismatch(major: number | null, pinned: readonly number[]): string | null {
  if (pinned.length === 0 || (major !== null && pinned.includes(major))) return null;
  return major === null
    ? "interface unreadable"
    : `unknown interface major ${major} (pinned ${pinned.join(" or ")})`;
}

function readInterface(from: string, output: string, machine: Machine): unknown {
  const [, kind, where = ""] = /^([a-z-]+):(.*)$/.exec(from) ?? [];
  if (kind === "json") return jsonObjectIn(output)?.[where];
  if (kind === "regex") return firstGroup(where, output);
  if (kind !== "file-json") return undefined;
  const [path = "", field = ""] = where.split("#");
  return jsonObjectIn(readAddonFile(locate(path, machine)))?.[field];
}

function firstGroup(pattern: string, text: string): string | undefined {
  try {
    return new RegExp(pattern).exec(text)?.[1];
  } catch {
    return undefined;
  }
}

function jsonObjectIn(text: string): JsonObject | undefined {
  const document = parseDocument(text, "output");
  return !(document instanceof Refusal) && isJsonObject(document.value) ? document.value : undefined;
}

function wholeNumber(value: unknown): number | null {
  const digits =
    Array.isArray(value) || isJsonObject(value)
      ? undefined
      : /^(-?\d+)(\.\d+)?$/.exec(String(value).trim())?.[1];
  return digits === undefined ? null : Number(digits);
}
