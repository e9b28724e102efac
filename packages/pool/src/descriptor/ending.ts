/* The one table that turns a CLI's complaint into the way that its turn ended. */
import { type Instant, instantOf } from "@dwp/wire";

/** Only `failed` is the work's fault. */
export type Ending =
  "finished" | "failed" | "outage" | "throttled" | "limit" | "unavailable" | "context_full" | "budget";

export interface RunEnd {
  readonly ending: Ending;
  /** Why the agent did not finish. */
  readonly reason?: string | undefined;
  /** What the person can do about an unavailable account. The default is to log in. */
  readonly remedy?: string | undefined;
  /** When a limit or a throttle ends. */
  readonly resetsAt?: Instant | undefined;
}

/** An error as the CLI itself reports it. Never the agent's words. */
interface Complaint {
  readonly text: string;
  /** The CLI's name for the error. */
  readonly code?: string | undefined;
  /** By default, the one that the text names. */
  readonly httpStatus?: number | undefined;
  readonly retryAfterSeconds?: number | undefined;
}

interface Row extends Pick<RunEnd, "ending" | "remedy"> {
  readonly words: RegExp;
  readonly status?: RegExp;
}

/** The first row that fits decides. Some go by words alone, since vendors send 400 and 429 for many things. */
const TABLE: readonly Row[] = [
  { ending: "budget", words: /budget_exhausted|error_max_budget/ },
  {
    ending: "context_full",
    words:
      /prompt.(is )?too.long|ran out of room|context.?(length.exceeded|overflow)|maximum context|exceeds the (context window|maximum number of tokens)/i,
  },
  { ending: "throttled", words: /not your usage limit|per.?min|\b[TR]PM\b/i },
  {
    ending: "unavailable",
    words:
      /spend(ing)? (cap|limit)|specified API usage limits|credit balance|out of credits|insufficient.quota|billing_error|quota exceeded\. check/i,
    status: /402/,
    remedy: "add credit, or raise the account's cap",
  },
  {
    ending: "unavailable",
    words:
      /model.?not.?found|(unknown|invalid|unsupported) model|\bmodels?\b.{0,80} (does not exist|is not (found|supported))/i,
    status: /404/,
    remedy: "name a model that it has, with dwp pool add NAME --model MODEL",
  },
  {
    ending: "unavailable",
    words: /organi[sz]ation.{0,20} (disabled|deactivated|suspended)/i,
    status: /403/,
    remedy: "check the account with its vendor",
  },
  {
    ending: "unavailable",
    words:
      /authentication.(failed|required)|ProviderAuthError|API.key.(not valid|invalid|expired)|^Missing environment variable|(log|sign) in again/im,
    status: /401/,
  },
  {
    ending: "limit",
    words: /hit your .{0,30}limit|usage.?limit|exhausted your|daily quota|per.?day|quota will reset/i,
  },
  {
    ending: "throttled",
    words:
      /rate.?limit|too many requests|RESOURCE_EXHAUSTED|exceeded your current quota|request a quota increase/i,
    status: /429/,
  },
  {
    ending: "outage",
    words:
      /overloaded|at capacity|high demand|server.error|service unavailable|bad gateway|stream disconnected|connection (dropped|error|refused|reset|closed|failed)|(unable to|cannot) connect|error sending request|fetch failed|socket (hang up|connection)|request timed out|\bE(CONN(RESET|REFUSED)|TIMEDOUT|NOTFOUND|AI_AGAIN|NETUNREACH)\b/i,
    status: /408|5\d\d/,
  },
];

const NAMED_STATUS = /\b(?:status|HTTP|error|code)"?:? ?([45]\d\d)\b/i;
/** A vendor that asks for a longer wait than this is telling of a spent quota. */
const LONGEST_THROTTLE_MS = 15 * 60_000;
const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3600_000, d: 86_400_000 };

export function endOf(complaint: Complaint, now: number = Date.now()): RunEnd {
  const { text, code = "", httpStatus = NAMED_STATUS.exec(text)?.[1], retryAfterSeconds } = complaint;
  const fits = ({ words, status }: Row): boolean =>
    words.test(`${text}\n${code}`) || status?.test(String(httpStatus)) === true;
  const { ending = "failed", remedy } = TABLE.find(fits) ?? {};
  if (ending !== "limit" && ending !== "throttled") return { ending, reason: text, remedy };

  const reset = retryAfterSeconds
    ? now + retryAfterSeconds * 1000
    : (afterWait(text, now) ?? atTime(text, now));
  if (reset === undefined) return { ending, reason: text };
  const resetsAt = instantOf(Math.ceil(reset / 1000) * 1000);
  return { ending: reset - now > LONGEST_THROTTLE_MS ? "limit" : ending, reason: text, resetsAt };
}

/** `reset after 20h3m1s`, `try again in 2 days 3 hours`, `retry in 34.5s`. */
function afterWait(text: string, now: number): number | undefined {
  const wait =
    /(?:resets?|try again|retry) (?:after|in) ((?:\d{1,4}(?:\.\d+)? ?[dhms][a-z]*,? ?){1,4})/i.exec(
      text,
    )?.[1];
  const parts = [...(wait ?? "").toLowerCase().matchAll(/([\d.]+) ?(ms|[dhms])/g)];
  const ms = parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0);
  return ms > 0 ? now + ms : undefined;
}

/** `try again at 7:05 PM` or `at Dec 29th, 2026 7:05 PM`, in local time. The seconds are not told, so a minute is added. */
function atTime(text: string, now: number): number | undefined {
  const [, day, year, clock] =
    /try again at (?:(\w{3} \d\d?)[a-z]{2},? ?(\d{4})? ?)?(\d\d?:\d\d [AP]M)?/i.exec(text) ?? [];
  if (!day && !clock) return undefined;
  const today = new Date(now);
  const date = day ? `${day} ${year ?? today.getFullYear()}` : today.toDateString();
  const time = Date.parse(`${date} ${clock ?? ""}`) + 60_000;
  return time > now ? time : undefined;
}
