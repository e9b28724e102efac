/* Who may speak to the page's server. Every page in the person's browser can reach 127.0.0.1, and so can every agent. */
import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { sha256 } from "@dwp/wire";

/** Any port, since a tunnel may change it. A name that merely resolves to this machine is how a foreign page gets in. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

export const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "cache-control": "no-store",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
} as const;

/** The path that follows the token, or nothing if the request is not the person's own. */
export function admittedPath(
  { method, url = "", headers }: Pick<IncomingMessage, "method" | "url" | "headers">,
  token: string,
): string | undefined {
  const { host = "", origin } = headers;
  const [, given = "", path] = /^\/([^/?]*)([^?]*)/.exec(url) ?? [];
  const hasToken = timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)));
  const isOwnPage = origin === undefined ? method === "GET" : origin === `http://${host}`;
  return hasToken && OWN_HOST.test(host) && isOwnPage ? path : undefined;
}
