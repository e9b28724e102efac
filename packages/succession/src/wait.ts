import { isRefusal } from "@dwp/wire";
import type { Backend } from "./stores/backend.ts";

const RETRY_MS = 500;

export async function waitUntil<T>(
  backend: Backend,
  check: () => Promise<T | undefined>,
  signal?: AbortSignal,
): Promise<T | undefined> {
  const done = new AbortController();
  let wake = (): void => {};
  let retry: NodeJS.Timeout | undefined;
  backend.watch(() => wake(), done.signal);
  signal?.addEventListener("abort", () => wake(), { signal: done.signal });
  try {
    while (!signal?.aborted) {
      // Armed before the check, so that a change during it is not missed.
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      try {
        const value = await check();
        if (value !== undefined) return value;
      } catch (error) {
        if (!isRefusal(error, "store_unreachable")) throw error;
        retry = setTimeout(wake, RETRY_MS);
      }
      await changed;
    }
    return undefined;
  } finally {
    clearTimeout(retry);
    done.abort();
  }
}
