import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Contract, contractId, readContract } from "@dwp/contract";
import { explained, readText } from "@dwp/io";
import { isJsonObject, isRefusal, type JsonDocument, orThrow, parseDocument, Refusal } from "@dwp/wire";
import { syntaxProblem } from "@dwp/wire/internal";
import { CONTRACT_FILE, CONTRACTS_DIR, chainFiles, hasContract } from "./folder.ts";

/**
 * Parsed contracts, by path. A lead opens its plan at every step; while the text is unchanged it gets the same
 * object, and so reuses the indexes built for it.
 */
const parsed = new Map<string, JsonDocument>();
/** By path: how the file stood when its text was last seen to be that one. */
const stamps = new Map<string, string>();
/** Until a file is this old, a second change could leave its times as they are. */
const COARSEST_CLOCK_MS = 2000;
const judged = new WeakMap<JsonDocument, Contract | Refusal>();

export function revisionPath(dir: string, revision: number): string {
  return join(dir, CONTRACTS_DIR, `contract.r${revision}.json`);
}

export function pendingPath(dir: string, revision: number): string {
  return join(dir, CONTRACTS_DIR, `.contract.r${revision}.json.pending`);
}

/**
 * The files of the revision chain in name order, or `contract.json` alone before any amendment.
 * @public
 */
export function revisionDocuments(dir: string): JsonDocument[] {
  const chain = chainFiles(dir);
  return (chain.length > 0 ? chain : [join(dir, CONTRACT_FILE)]).map(readContractFile);
}

/** Every revision of the plan that a contract's file belongs to; none if it lies in no plan's folder. */
export function revisionsBeside(file: string): Contract[] {
  const folder = dirname(resolve(file));
  const dir = basename(folder) === CONTRACTS_DIR ? dirname(folder) : folder;
  if (!basename(dir).startsWith("PLAN_") || !hasContract(dir)) return [];
  return revisionDocuments(dir).map((document) => orThrow(readContract(document)));
}

/** The highest revision; on a tie, the first name. */
export function liveDocument(dir: string): JsonDocument {
  return revisionDocuments(dir).reduce((best, document) =>
    revisionOf(document) > revisionOf(best) ? document : best,
  );
}

export function liveContract(dir: string): Contract {
  return recordedContract(liveDocument(dir));
}

/** Every revision by its computed id. */
export function contractRevisions(dir: string): Map<string, Contract> {
  const contracts = revisionDocuments(dir).map(recordedContract);
  return new Map(contracts.map((contract) => [contractId(contract), contract]));
}

export function storedContract(path: string): Contract {
  return recordedContract(readContractFile(path));
}

/** A draft is there to be corrected; a recorded contract is not. */
export function recordedContract(document: JsonDocument): Contract {
  const contract = judged.get(document) ?? readContract(document);
  judged.set(document, contract);
  if (!(contract instanceof Refusal && contract.code === "invalid_contract")) return orThrow(contract);
  throw new Refusal({
    code: contract.code,
    message: contract.message,
    next: "Undo the edit, or restore the file from an export or a backup. Only an amendment changes a contract.",
  });
}

function readContractFile(path: string): JsonDocument {
  const earlier = parsed.get(path);
  const { ino, size, ctimeMs } = explained("read", path, () => statSync(path));
  const [stamp, isSettled] = [`${ino} ${size} ${ctimeMs}`, Date.now() - ctimeMs > COARSEST_CLOCK_MS];
  if (earlier && stamps.get(path) === stamp) return earlier;
  const text = readText(path);
  const document = earlier?.text === text ? earlier : parseDocument(text, path);
  if (isRefusal(document, "invalid_json")) {
    throw new Refusal({
      code: "contract_corrupt",
      message: `${path} is corrupt, and no write was made. It is not valid JSON: ${syntaxProblem(text)}.`,
      next: "Restore the file from an export or a backup.",
    });
  }
  const whole = orThrow(document);
  parsed.set(path, whole);
  stamps.set(path, isSettled ? stamp : "");
  return whole;
}

function revisionOf({ value }: JsonDocument): number {
  return isJsonObject(value) && Number.isInteger(value.revision) ? Number(value.revision) : 0;
}
