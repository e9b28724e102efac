import type { ProjectFolder } from "./folder.ts";

/** A first task, in the shape that a toolchain's projects give it. */
export interface ExampleTask {
  readonly source: string;
  readonly test: string;
  readonly check: string;
}

/** The commands of one toolchain in one folder. */
export interface Toolchain {
  /** The file that showed it to be in use. */
  readonly source: string;
  readonly setup?: string | undefined;
  /** Rebuilds an ignored folder that the commands need. Such folders are copied, unless something else needs a `setup`. */
  readonly rebuild?: string | undefined;
  readonly test?: string | undefined;
  readonly lint?: string | undefined;
  readonly types?: string | undefined;
  readonly example?: ((name: string) => ExampleTask) | undefined;
}

export type Detector = (folder: ProjectFolder) => Toolchain | undefined;
