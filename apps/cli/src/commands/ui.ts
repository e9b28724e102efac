import { once } from "node:events";
import { readText } from "@dwp/io";
import { openPlan } from "@dwp/ledger";
import { depthRefusal, isDelegate } from "@dwp/ledger/rules";
import { serveUi } from "@dwp/report/internal/ui";
import { canonicalJson, denied } from "@dwp/wire";
import { defineCommand } from "../shell/command.ts";
import { planRef, READ_OPTIONS } from "./shared/plan.ts";
import { bundledFile } from "./shared/self.ts";
import { BY_OPTION, presentSpeaker } from "./steer/speaker.ts";

export const command = defineCommand({
  summary: "Watch and steer the plan in a browser, from this machine alone",
  options: {
    ...READ_OPTIONS,
    port: { value: "N", number: "integer", help: "the port on 127.0.0.1; default: any free one" },
    ...BY_OPTION,
  },
  async run(options, session) {
    if (isDelegate(session.env) || session.env.DWP_ROLE) throw depthRefusal("open the person's page");
    const ref = planRef(options, session);
    const speaker = await presentSpeaker(ref, { by: options.by }, session);
    if (speaker.relayedBy !== undefined) {
      throw denied(
        "not_a_person",
        `The page acts as the person, and ${speaker.relayedBy} is an agent: it has a pane's name and no terminal.`,
        "Ask the person to run dwp ui in a terminal.",
      );
    }
    const { contract, root } = openPlan(ref);
    const signal = session.interruption();
    const script = readText(bundledFile("ui.js"));
    const { url, close } = await serveUi({ ...ref, root }, { speaker, script, port: options.port });
    process.stdout.write(`${session.format === "json" ? canonicalJson({ url }) : url}\n`);
    session.progress(
      `That is ${contract.plan}, live. Whoever has the address acts as ${speaker.authority}. Ctrl-C ends the page, not the run.`,
    );
    if (!signal.aborted) await once(signal, "abort");
    await close();
    return undefined;
  },
});
