import { cut } from "@dwp/wire";
import type { Notification } from "./notification.ts";

const MESSAGE_SHOWN = 300;
/** The words are arguments, so that none of them is read as AppleScript. */
const APPLESCRIPT = [
  "on run argv",
  "display notification (item 2 of argv) with title (item 1 of argv)",
  "end run",
];

/** Nothing where there is no desktop. */
export function desktopCommand(
  { title, message }: Notification,
  platform: string,
  env: NodeJS.ProcessEnv,
): string[] | undefined {
  const body = cut(message, MESSAGE_SHOWN);
  if (platform === "darwin")
    return ["osascript", ...APPLESCRIPT.flatMap((line) => ["-e", line]), title, body];
  if (!env.DISPLAY && !env.WAYLAND_DISPLAY) return undefined;
  // `notify-send` reads backslash escapes in the body, and the desktop reads markup.
  const plain = body
    .replaceAll("\\", "\\\\")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
  return ["notify-send", "--app-name=dwp", "--", title, plain];
}
