import { type CapacityVerdict, VERDICTS } from "./verdict.ts";

/** What the last line of a lane's message says of its account. */
export interface CapacityNote {
  readonly verdict: CapacityVerdict;
  readonly headroom_pct: number | null;
  readonly account: string | null;
}

const LINE =
  /^[ \t]*capacity=(ok|low|critical|unknown)(?:[ \t]+(\d{1,3})%)?(?:[ \t]+@([\w.-]{1,64}))?[ \t]*$/gm;

/** `capacity=ok 64% @work1` */
export function capacityLine({ verdict, headroom_pct, account }: CapacityNote): string {
  const room = headroom_pct === null ? "" : ` ${Math.floor(headroom_pct)}%`;
  return `capacity=${verdict}${room}${account === null ? "" : ` @${account}`}`;
}

/** Reads the last whole capacity line of a message. */
export function parseCapacityLine(message: string): CapacityNote | undefined {
  const [, word, pct, account] = [...message.matchAll(LINE)].at(-1) ?? [];
  const verdict = VERDICTS.find((known) => known === word);
  if (!verdict) return undefined;
  return {
    verdict,
    headroom_pct: Number(pct) <= 100 ? Number(pct) : null,
    account: account ?? null,
  };
}
