import { resolve } from "node:path";
import {
  type Contract,
  type ContractIndex,
  contractId,
  indexContract,
  type Policy,
  policyOf,
} from "@dwp/contract";
import { isFile } from "@dwp/io";
import { type History, type ReplayOptions, readHistory } from "@dwp/journal";
import type { Caller } from "@dwp/succession";
import { orThrow } from "@dwp/wire";
import { recordsFold } from "../records/fold.ts";
import type { Records } from "../records/types.ts";
import { checkedContract } from "./checked-contract.ts";
import { liveContract, pendingPath, storedContract } from "./contracts.ts";
import { folderRefusal, rootOf } from "./folder.ts";

/**
 * Counted in tasks plus events. A smaller plan's contract is not cached, so reading it leaves nothing in its folder.
 */
const LARGE_PLAN = 100;

/** Which plan to work on, and who is asking. Every verb takes one. */
export interface PlanRef {
  readonly dir: string;
  /** The repository, when the plan lies elsewhere, as an export does. */
  readonly root?: string;
  /** Where `root` is a workspace: the checkout that it was made from, by which the plan names its child plans. */
  readonly origin?: string;
  /** Default: `process.env`. It gives the depth, the caller's name, and the environment of checks. */
  readonly env?: NodeJS.ProcessEnv;
  /** Default: the name in `DWP_PANE` or `HERDR_PANE_ID`. */
  readonly caller?: Caller;
  /** How long a writer queues for the lock. Default: 30. */
  readonly waitSeconds?: number;
  /** Takes the lock even from a live holder. */
  readonly force?: boolean;
  /** Hears of what was recovered from or noted on the way. */
  readonly warn?: (message: string) => void;
}

/** A plan as it stood when it was opened. Inside a transaction it follows that transaction's appends. */
export interface Plan {
  readonly dir: string;
  readonly root: string;
  /** The live revision. */
  readonly contract: Contract;
  readonly contractId: string;
  readonly index: ContractIndex;
  readonly policy: Policy;
  /** For dwp's own packages: any release may change its shape. */
  readonly records: Records;
  /** `history.stateOf(fold)` gives the state of each fold that the plan was opened with. */
  readonly history: History;
}

/** Reads a plan. It takes no lock, and damage is reported in `history`, not thrown. */
export function openPlan(ref: PlanRef, options: ReplayOptions = {}): Plan {
  const dir = resolve(ref.dir);
  orThrow(folderRefusal(dir));

  const usesCheckpoint = options.checkpoint !== false && !options.visit;
  const live = checkedContract(dir, usesCheckpoint);
  let { contract, id } = live;
  const history = readHistory(dir, { ...options, folds: [recordsFold, ...(options.folds ?? [])] });
  const records = history.stateOf(recordsFold);
  if (usesCheckpoint && contract.tasks.length + history.head.count >= LARGE_PLAN) live.remember();

  const approvedId = records.approvals.at(-1)?.contractId;
  if (approvedId !== undefined && approvedId !== id) {
    contract = approvedSuccessor(dir, contract, approvedId) ?? contract;
    id = contractId(contract);
  }
  const root = resolve(ref.root ?? rootOf(dir));
  return {
    dir,
    root,
    contract,
    contractId: id,
    index: indexContract(contract),
    policy: policyOf(contract),
    records,
    history,
  };
}

/** An amendment takes effect with its approval: its file may still be staged, or have landed as we read. */
function approvedSuccessor(dir: string, read: Contract, approvedId: string): Contract | undefined {
  const pending = pendingPath(dir, read.revision + 1);
  const candidate = isFile(pending) ? storedContract(pending) : liveContract(dir);
  return contractId(candidate) === approvedId ? candidate : undefined;
}
