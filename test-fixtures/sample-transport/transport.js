// Runs an account's agent at a low priority, so that the machine stays usable during a run.
import { runAgent } from "@dwp/pool";

/** @type {import("@dwp/runner").AddonTransport} */
export default {
  interface: 1,
  run({ account, ...job }) {
    const command = ["nice", ...(account.command ?? [account.kind])];
    return runAgent({ ...account, via: "direct", command }, job);
  },
};
