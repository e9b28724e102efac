import { userInfo } from "node:os";
import { delimiter, join } from "node:path";
import { WORKSPACE } from "./sandbox.ts";

/** The tests' own HOME is an empty folder. */
const { homedir } = userInfo();

/** A PATH with this repository's vitest, and the jest and mocha that `.ci/run` installs. */
export const RUNNERS_PATH = [
  join(WORKSPACE, "node_modules/.bin"),
  join(homedir, ".cache/dwp-test-runners/node_modules/.bin"),
  process.env.PATH,
].join(delimiter);

export const runnersEnv = () => ({
  RUSTUP_HOME: join(homedir, ".rustup"),
  ...process.env,
  PATH: RUNNERS_PATH,
});
