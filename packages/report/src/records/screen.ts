import { redactSecrets } from "@dwp/io";
import { printable } from "@dwp/wire";

/** A report is made to be passed on, so every string loses its secrets and control characters here, once. */
export function screened<T>(data: T, env: NodeJS.ProcessEnv): T {
  const known = new Map<string, string>();
  const screen = (_key: string, value: unknown): unknown => {
    if (typeof value !== "string") return value;
    if (!known.has(value)) known.set(value, printable(redactSecrets(value, env).replaceAll("\r\n", "\n")));
    return known.get(value);
  };
  return JSON.parse(JSON.stringify(data, screen));
}
