import type { RunEvent } from "@dwp/swarm";
import type { RunView } from "@dwp/swarm/internal";
import { cut, printable } from "@dwp/wire";
import type { Session } from "../../shell/command.ts";
import { type Colors, colorsFor } from "../shared/style.ts";
import { viewLines } from "./view.ts";

export interface Display {
  onEvent(event: RunEvent): void;
  onView?(view: RunView): void;
  warn(message: string): void;
  close(): void;
}

const TINTS: Partial<Record<RunEvent["kind"], keyof Omit<Colors, "isColorSupported">>> = {
  done: "green",
  retry: "yellow",
  handoff: "cyan",
  escalation: "red",
  lead: "bold",
  check: "dim",
};

/** Plain lines in a pipe. On a terminal, the same lines scroll above a live view. */
export function openDisplay(session: Session): Display {
  // A run outlives its reader, such as a `head` or a closed terminal.
  process.stderr.on("error", () => {});
  if (process.stderr.isTTY && session.env.TERM !== "dumb") return liveDisplay(colorsFor(session));
  return { onEvent: (event) => session.progress(lineOf(event)), warn: session.warn, close: () => {} };
}

function lineOf({ task, text }: RunEvent): string {
  const time = new Date().toTimeString().slice(0, 8);
  return `${time} ${task ? `${task}: ` : ""}${text.replaceAll("\n", "\n         ")}`;
}

function liveDisplay(colors: Colors): Display {
  const screen = process.stderr;
  let view: RunView | undefined;
  let height = 0;
  const draw = (above = ""): void => {
    const lines = view ? ["", ...viewLines(view, Date.now())].slice(0, (screen.rows || 24) - 1) : [];
    const erase = height > 0 ? `\x1b[${height}F\x1b[J` : "";
    // A line that wrapped would put the next erasure off by one.
    const panel = lines.map((line) => `${cut(printable(line), (screen.columns || 80) - 1)}\n`).join("");
    screen.write(`${erase}${above}${panel}`);
    height = lines.length;
  };
  const clock = setInterval(draw, 1000).unref();
  return {
    onEvent: (event) => draw(`${colors[TINTS[event.kind] ?? "reset"](printable(lineOf(event)))}\n`),
    warn: (message) => draw(`${colors.yellow(printable(`WARNING: ${message}`))}\n`),
    onView(latest): void {
      view = latest;
      draw();
    },
    close(): void {
      clearInterval(clock);
      view = undefined;
      draw();
    },
  };
}
