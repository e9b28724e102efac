import { installDouble } from "./double.ts";

export interface HerdrPane {
  state: "working" | "idle" | "blocked" | "done" | "unknown" | "no_agent" | "unreachable";
  screen?: "usage_limit" | "permission" | "login";
  /** A shell script that answers each ask with what it prints. Without one the pane is silent. */
  agent?: string;
}

/** Puts the double of `herdr-peers` on a PATH, inside Herdr. Panes are keyed as `local:w1:p1`; others are unreachable. */
export function herdrDouble(panes: Record<string, HerdrPane>) {
  const files = { "panes.json": JSON.stringify(panes), "log.ndjson": "" };
  const { dir, ...double } = installDouble("herdr-peers", "HERDR_DOUBLE_DIR", files);
  return {
    ...double,
    env: { ...double.env, HERDR_ENV: "1" },
    setPane(address: string, pane: HerdrPane) {
      dir.write({ "panes.json": JSON.stringify({ ...JSON.parse(dir.read("panes.json")), [address]: pane }) });
    },
    /** Puts a plan's record as protocol 2 has it once its daemon has appointed a lead. */
    appoint(plan: string, lead: string) {
      const { record } = JSON.parse(dir.read("leads.json"))[plan];
      const v2 = { schema: "herdr-peers/lead-v2", appoint: "lanes", via: "appointment" };
      const appointed = { ...record, ...v2, lead, epoch: record.epoch + 1, succession: [] };
      dir.write({ "leads.json": JSON.stringify({ [plan]: { record: appointed, via: "appointment" } }) });
    },
    /** What has been typed into a pane. */
    screenOf: (address: string) => dir.read(`screen-${address}.txt`),
    /** Answers the first ask, for a silent pane. */
    reply: (text: string) => dir.write({ [`reply-${"1".padStart(26, "0")}.txt`]: text }),
    /** Adds a line to its log. */
    log: (line: object) => dir.write({ "log.ndjson": `${dir.read("log.ndjson")}${JSON.stringify(line)}\n` }),
  };
}
