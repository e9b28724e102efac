import { type NotifySetting, notifySetting } from "@dwp/config";
import { captureProcess } from "@dwp/io/process";
import { type Escalation, openEscalations, type Plan } from "@dwp/ledger";
import { cut } from "@dwp/wire";
import { screened } from "../records/screen.ts";
import { isQuestion } from "../status/next-step.ts";
import { desktopCommand } from "./desktop.ts";
import { type Notification, notificationOf } from "./notification.ts";

const TIMEOUT_SECONDS = 20;

/** Tells the person when a run asks, parks or ends. A notifier that fails or hangs costs a warning, and nothing else. */
export class Notifier {
  readonly #env: NodeJS.ProcessEnv;
  readonly #warn: (message: string) => void;
  readonly #setting: NotifySetting;
  #plan: Plan | undefined;
  /** One at a time, so that they arrive in order. */
  #sending = Promise.resolve();

  constructor(env: NodeJS.ProcessEnv, warn: (message: string) => void) {
    this.#env = env;
    this.#warn = warn;
    this.#setting = notifySetting(warn);
  }

  /** The questions that are open when the run begins are no news. */
  see(plan: Plan): void {
    const known = new Set(questionsOf(this.#plan ?? plan).map(({ seq }) => seq));
    this.#plan = plan;
    const asked = questionsOf(plan).filter(({ seq }) => !known.has(seq));
    const lines = asked.map(({ task = "The plan", question }) => `${task}: ${question}`);
    if (asked.length > 0) this.#send(plan, notificationOf(plan, "asked", lines.join("\n"), asked));
  }

  /** Resolves when all has been sent. A run that never led the plan is not worth a word. */
  end(event: Notification["event"], message: string, plan = this.#plan): Promise<void> {
    if (plan && this.#plan) this.#send(plan, notificationOf(plan, event, message, questionsOf(plan)));
    return this.#sending;
  }

  #send({ root: cwd }: Plan, unscreened: Notification): void {
    const [setting, env] = [this.#setting, this.#env];
    if (setting === "off") return;
    const notification = screened(unscreened, env);
    const command =
      setting === "desktop" ? desktopCommand(notification, process.platform, env) : setting.command;
    if (command === undefined) return;
    const input = `${JSON.stringify(notification)}\n`;
    this.#sending = this.#sending.then(async () => {
      const failure = await captureProcess({
        command,
        cwd,
        env,
        input,
        timeoutSeconds: TIMEOUT_SECONDS,
        keepsDaemons: true,
      }).then(
        ({ exitCode, timedOut, stderr }) =>
          timedOut
            ? `took over ${TIMEOUT_SECONDS} s`
            : exitCode !== 0 && `exited ${exitCode}. ${cut(stderr.trim(), 300)}`,
        (error: Error) => `could not be run. ${error.message}`,
      );
      // Nobody asked for the desktop's, so nobody is told that there is none.
      if (failure && setting !== "desktop") this.#warn(`The notify command ${screened(failure, env)}`.trim());
    });
  }
}

const questionsOf = (plan: Plan): Escalation[] =>
  openEscalations(plan).filter(({ topic }) => isQuestion(topic));
