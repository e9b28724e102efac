import { delimiter, dirname, join } from "node:path";
import { writeAtomic } from "@dwp/io";
import { git } from "@dwp/io/git";
import { type CapturedProcess, captureProcess } from "@dwp/io/process";
import { LineSplitter, printable, Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import type { Session } from "../../shell/command.ts";
import { selfCommand } from "../shared/self.ts";
import { type Colors, colorsFor } from "../shared/style.ts";

export interface Cue {
  /** The exit code that the story needs. Default: 0. */
  readonly exitCode?: number;
  readonly env?: NodeJS.ProcessEnv;
  /** Hears each line of stderr as it comes. */
  readonly onLine?: (line: string) => void;
}

/** Runs real commands in the demo's repository, with a home folder of its own, and narrates. */
export class Stage {
  readonly root: string;
  readonly colors: Colors;
  readonly env: NodeJS.ProcessEnv;
  readonly #session: Session;
  readonly #signal: AbortSignal;
  readonly #started: Promise<unknown>[] = [];

  constructor(root: string, home: string, session: Session, signal: AbortSignal) {
    this.root = root;
    this.colors = colorsFor(session);
    this.#session = session;
    this.#signal = signal;
    this.env = {
      HOME: home,
      PATH: [dirname(process.execPath), session.env.PATH].join(delimiter),
      TMPDIR: session.env.TMPDIR,
      TZ: session.env.TZ,
      GIT_CONFIG_NOSYSTEM: "1",
    };
    writeAtomic(join(home, ".gitconfig"), "[user]\nname = Demo\nemail = demo@localhost\n");
  }

  say(line = ""): void {
    if (this.#session.format === "text") process.stdout.write(`${line}\n`);
  }

  narrate(words: string): void {
    this.say(`\n${words.replace(/^/gm, "  ")}`);
  }

  /** A line that a real command printed. */
  quote(line: string): void {
    this.say(`    ${this.colors.dim(printable(line))}`);
  }

  prompt(args: readonly string[]): void {
    this.say(`  $ ${this.colors.bold(["dwp", ...args].map(shellWord).join(" "))}`);
  }

  write(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) writeAtomic(join(this.root, name), text);
  }

  /** Shows a command, and what its lines hold of `shown`. */
  async show(args: readonly string[], shown: RegExp, cue: Cue = {}): Promise<void> {
    this.prompt(args);
    const { stderr, stdout } = await this.dwp(args, cue);
    const parts = `${stderr}\n${stdout}`.split("\n").flatMap((line) => shown.exec(line)?.[0] ?? []);
    for (const part of new Set(parts)) this.quote(part);
  }

  /** The person's own git settings, such as signing, stay out of it. */
  git(...args: string[]): Promise<string> {
    const env = { ...this.env, GIT_CONFIG_GLOBAL: join(this.env.HOME ?? "", ".gitconfig") };
    return git(this.root, args, { env, signal: this.#signal });
  }

  async allEnded(): Promise<void> {
    await Promise.allSettled(this.#started);
  }

  async dwp(args: readonly string[], { exitCode = 0, env, onLine }: Cue = {}): Promise<CapturedProcess> {
    const splitter = new LineSplitter(Number.POSITIVE_INFINITY);
    const onStderr = (chunk: Buffer): void => {
      for (const { bytes } of splitter.push(chunk)) onLine?.(bytes.toString());
    };
    const settings = { cwd: this.root, env: { ...this.env, ...env }, signal: this.#signal, diesWithUs: true };
    const running = captureProcess({ command: [...selfCommand(), ...args], onStderr, ...settings });
    this.#started.push(running);
    const result = await running;
    if (result.aborted)
      throw new Refusal({ code: "interrupted", message: "The demo was stopped.", next: "dwp demo" });
    if (result.exitCode === exitCode) return result;
    const said = `${result.stderr}${result.stdout}`.trim();
    throw demoFailed(`\`dwp ${args.join(" ")}\` exited ${result.exitCode}, not ${exitCode}.\n${said}`);
  }
}

export function demoFailed(cause: string): Refusal {
  return new Refusal({ code: "demo_failed", message: `The demo went wrong: ${cause}`, next: "dwp doctor" });
}
