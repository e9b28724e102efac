/* The workspaces of one process. They are used again from task to task, so that each is prepared only once. */
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listDir } from "@dwp/io";
import { type Refusal, someOf } from "@dwp/wire";
import { type CheckoutRequest, checkOut } from "./check-out.ts";
import type { Repository } from "./git/repository.ts";
import { COPY_LIMIT_GIB, findSupplies, type Recipe, type Supplies } from "./prepare/supplies.ts";
import { discard, type Saved, vacate } from "./save.ts";
import { holdSlot, releaseSlot } from "./slot.ts";
import { noteOf, type Shelf, type Workspace, workspaceOn } from "./workspace.ts";

/** No agent ever works in a `check` workspace, and a `review` one has none of the person's ignored files. */
export type Purpose = "lane" | "check" | "review";

export interface PoolOptions {
  /** Names its workspaces, so that several processes can share a shelf. */
  readonly prefix?: string;
  /** Hears of what was saved, and of what was too large to copy. */
  onNotice?(text: string, owner?: string): void;
}

export type Order = Omit<CheckoutRequest, "supplies" | "keepsCaches" | "onSaved" | "onSetup"> & {
  readonly recipe: Recipe;
};

export class WorkspacePool {
  /** Hears of each `setup` command as it starts, and of none once the last has ended. */
  onSetup = (_owner: string, _command: string | undefined): void => {};
  readonly #shelf: Shelf;
  readonly #options: PoolOptions;
  /** By `dir`: who has it now. */
  readonly #holders = new Map<string, string>();
  readonly #supplies = new Map<string, Promise<Supplies>>();

  constructor(shelf: Shelf, options: PoolOptions = {}) {
    this.#shelf = shelf;
    this.#options = options;
  }

  get repository(): Repository {
    return this.#shelf.repository;
  }

  /** The workspace that was last checked out for this owner, unless it has gone to another since. */
  find(purpose: Purpose, owner: string): Workspace | undefined {
    const isTheirs = (one: Workspace): boolean =>
      (this.#holders.get(one.dir) ?? owner) === owner && noteOf(one)?.owner === owner;
    return this.#all(purpose).find(isTheirs);
  }

  /** Holds a workspace until `release`: the owner's own, else one that nobody needs, else a new one. */
  claim(purpose: Purpose, owner: string): Workspace {
    const all = this.#all(purpose);
    const idle = all.filter(({ dir }) => !this.#holders.has(dir));
    const workspace =
      all.find(({ dir }) => this.#holders.get(dir) === owner) ??
      this.find(purpose, owner) ??
      idle.find((one) => !noteOf(one)) ??
      idle.find((one) => purpose !== "lane" || !noteOf(one)?.holds_more) ??
      this.#another(purpose, all);
    this.#holders.set(workspace.dir, owner);
    return workspace;
  }

  release(owner: string): void {
    for (const [dir, holder] of this.#holders) if (holder === owner) this.#holders.delete(dir);
  }

  /** Claims a workspace, and makes it hold the commit. */
  async checkOut(
    purpose: Purpose,
    { recipe, ...request }: Order,
  ): Promise<{ workspace: Workspace; setupFailure?: Refusal }> {
    const workspace = this.claim(purpose, request.owner);
    const supplies = purpose === "review" ? undefined : await this.#suppliesFor(recipe);
    const keepsCaches = purpose === "lane";
    const onSetup = (command?: string): void => this.onSetup(request.owner, command);
    await holdSlot(workspace.dir);
    return {
      workspace,
      setupFailure: await checkOut(workspace, {
        ...request,
        supplies,
        keepsCaches,
        onSaved: this.announce,
        onSetup,
      }),
    };
  }

  laneOwners(): string[] {
    return this.#all("lane").flatMap((lane) => noteOf(lane)?.owner ?? []);
  }

  /** For an owner that needs its lane no longer. */
  async vacate(owner: string): Promise<void> {
    const lane = this.find("lane", owner) && this.claim("lane", owner);
    if (!lane) return;
    try {
      (await vacate(lane)).forEach(this.announce);
    } finally {
      this.#holders.delete(lane.dir);
    }
  }

  /** Discards every workspace, except the lanes that hold something for an owner that `isAwaited`. */
  async drain(isAwaited: (owner: string) => boolean = () => false): Promise<void> {
    for (const purpose of ["lane", "check", "review"] as const) {
      for (const workspace of this.#all(purpose)) {
        releaseSlot(workspace.dir);
        const note = purpose === "lane" ? noteOf(workspace) : undefined;
        if (!note?.holds_more || !isAwaited(note.owner)) (await discard(workspace)).forEach(this.announce);
      }
    }
    if (listDir(this.#shelf.dir).length === 0) rmSync(this.#shelf.dir, { recursive: true, force: true });
  }

  readonly announce = ({ owner, what, where }: Saved): void => {
    this.#options.onNotice?.(`kept ${what} in ${where}`, owner);
  };

  #all(purpose: Purpose): Workspace[] {
    const start = `${this.#options.prefix ?? ""}${purpose}-`;
    const held = [...this.#holders.keys()].map((dir) => dir.slice(this.#shelf.dir.length + 1));
    const names = new Set([...listDir(this.#shelf.dir), ...held]);
    return [...names]
      .filter((name) => name.replace(/\d+$/, "") === start)
      .map((name) => workspaceOn(this.#shelf, name));
  }

  #another(purpose: Purpose, taken: readonly Workspace[]): Workspace {
    for (let number = 1; ; number++) {
      const workspace = workspaceOn(this.#shelf, `${this.#options.prefix ?? ""}${purpose}-${number}`);
      if (!taken.some(({ dir }) => dir === workspace.dir)) return workspace;
    }
  }

  /** The person's files are looked at once, so that what they do later changes no workspace. */
  async #suppliesFor(recipe: Recipe): Promise<Supplies> {
    const key = JSON.stringify([recipe.setup, recipe.copy, recipe.likeCheckout]);
    const known = this.#supplies.get(key);
    if (known) return known;
    const finding = findSupplies(this.repository, recipe);
    this.#supplies.set(key, finding);
    finding.catch(() => this.#supplies.delete(key));
    const notice = leftOutNotice(await finding);
    if (notice) this.#options.onNotice?.(notice);
    return finding;
  }
}

export function leftOutNotice({ leftOut }: Supplies): string | undefined {
  if (leftOut.length === 0) return undefined;
  return `workspaces get at most ${COPY_LIMIT_GIB} GiB of ignored files, so they lack ${someOf(leftOut)}. If a check needs that, have \`setup\` make it`;
}

/** Lends a pool in the temporary folder, for checks alone. */
export async function withScratchPool<T>(
  repository: Repository,
  plan: string,
  use: (pool: WorkspacePool) => Promise<T>,
): Promise<T> {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "dwp-check-")));
  const pool = new WorkspacePool({ repository, plan, dir, aside: join(dir, "aside") });
  try {
    return await use(pool);
  } finally {
    await pool.drain();
  }
}
