import type { Price } from "../account/account.ts";

/** The same for every vendor: `input` leaves out cached tokens, and `total` is the sum of the rest. */
export interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly cache_read: number;
  readonly cache_write: number;
  readonly total: number;
}

export interface Usage {
  readonly tokens?: Tokens | undefined;
  readonly costUsd?: number | undefined;
}

/** An agent's conversation with its model, and all that it has used. A later run on the same login can go on with it. */
export interface Conversation extends Usage {
  readonly id: string;
}

const CACHE_WRITE_FACTOR = 1.25;

export function tokensOf(input = 0, output = 0, cacheRead = 0, cacheWrite = 0): Tokens {
  const total = input + output + cacheRead + cacheWrite;
  return { input, output, cache_read: cacheRead, cache_write: cacheWrite, total };
}

/** For a vendor whose count of input includes the cached tokens. */
export function tokensOfPrompt(prompt = 0, output = 0, cacheRead = 0, cacheWrite = 0): Tokens {
  return tokensOf(Math.max(0, prompt - cacheRead - cacheWrite), output, cacheRead, cacheWrite);
}

export function addTokens(a: Tokens | undefined, b: Tokens): Tokens {
  return combine(b, a ?? tokensOf(), (x, y) => x + y);
}

export function tokensBeyond(a: Tokens, b: Tokens | undefined): Tokens {
  return combine(a, b ?? tokensOf(), (x, y) => Math.max(0, x - y));
}

export function costAt({ input, output, cached = input }: Price, used: Tokens): number {
  const fresh = used.input + CACHE_WRITE_FACTOR * used.cache_write;
  return (fresh * input + used.output * output + used.cache_read * cached) / 1e6;
}

function combine(a: Tokens, b: Tokens, by: (x: number, y: number) => number): Tokens {
  return tokensOf(
    by(a.input, b.input),
    by(a.output, b.output),
    by(a.cache_read, b.cache_read),
    by(a.cache_write, b.cache_write),
  );
}
