import type { Entry } from "./events/types.ts";

/**
 * State built from the journal one event at a time, and resumed from a checkpoint.
 *
 * The state must depend on the events alone, stay small as the journal grows, and survive
 * `structuredClone`: Maps and Sets do, class instances such as `ExactNumber` do not.
 */
export interface Fold<State> {
  /** Lowercase letters; part of the checkpoint's file name. */
  readonly name: string;
  /**
   * A checkpoint is dropped when dwp's own code changes, so dwp's folds have no version. dwp cannot see a change in
   * an addon's code: give an addon's fold a version, and raise it whenever `apply` or the state's shape changes.
   */
  readonly version?: number;
  /** `apply` replaces the values in the state's Maps and never changes one, so copies of a state may share them. */
  readonly sharesEntries?: true;
  initial(): State;
  /** Changes the state in place: copying it for each of a million events would not do. */
  apply(state: State, entry: Entry): void;
}
