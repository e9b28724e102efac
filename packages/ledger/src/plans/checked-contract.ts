import { type Contract, contractId } from "@dwp/contract";
import { buildKey, readCached, writeCached } from "@dwp/journal/internal";
import { type JsonDocument, sha256 } from "@dwp/wire";
import { liveDocument, recordedContract } from "./contracts.ts";

const CACHE_NAME = "contract.checkpoint";
const subjects = new WeakMap<JsonDocument, string>();

export interface CheckedContract {
  readonly contract: Contract;
  readonly id: string;
  /** Spares the next command from checking and hashing the same text again. */
  remember(): void;
}

interface SavedCheck {
  readonly subject: string;
  readonly id: string;
}

/** The live contract and its id. Like a journal's checkpoint, a saved check holds only for the same text and the same build. */
export function checkedContract(dir: string, usesCheckpoint: boolean): CheckedContract {
  const document = liveDocument(dir);
  const subject = subjects.get(document) ?? `${buildKey()} ${sha256(document.text)}`;
  subjects.set(document, subject);
  const saved = usesCheckpoint ? readCached<SavedCheck>(dir, CACHE_NAME) : undefined;
  if (saved?.subject === subject)
    return { contract: document.value as Contract, id: saved.id, remember(): void {} };

  const contract = recordedContract(document);
  const id = contractId(contract);
  return { contract, id, remember: () => writeCached<SavedCheck>(dir, CACHE_NAME, { subject, id }) };
}
