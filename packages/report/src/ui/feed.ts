import type { ServerResponse } from "node:http";
import { asRefusal } from "@dwp/wire";
import type { Regions } from "../html/page.ts";

const REFRESH_MS = 1000;
/** A plan that is slow to read is read less often, so that watching it never takes a core from the run. */
const IDLE_PER_BUSY = 3;

/** Sends each open page the regions that have changed, as server-sent events. With no page open it reads nothing. */
export class Feed {
  readonly #read: () => Promise<Regions>;
  /** With the regions that each was last sent. */
  readonly #pages = new Map<ServerResponse, readonly string[]>();
  #timer: NodeJS.Timeout | undefined;
  #refreshing = Promise.resolve();

  constructor(read: () => Promise<Regions>) {
    this.#read = read;
  }

  /** A page that comes back gets every region, so nothing that it missed matters. */
  join(page: ServerResponse): void {
    this.#pages.set(page, []);
    page.on("close", () => this.#pages.delete(page));
    this.refresh();
  }

  refresh(): void {
    this.#refreshing = this.#refreshing.then(() => this.#send());
  }

  async #send(): Promise<void> {
    clearTimeout(this.#timer);
    if (this.#pages.size === 0) return;
    const began = Date.now();
    try {
      const { title, header, nav, sections, footer } = await this.#read();
      const all = [header, nav, ...sections, footer].map(({ source }) => source);
      for (const [page, sent] of this.#pages) {
        // One that has stopped reading catches up in one step when it reads again.
        if (page.writableNeedDrain) continue;
        page.write(eventOf({ title, regions: all.filter((region, at) => region !== sent[at]) }));
        this.#pages.set(page, all);
      }
    } catch (error) {
      const problem = `The plan cannot be read. ${asRefusal(error)?.message ?? error}`;
      for (const page of this.#pages.keys()) page.write(eventOf({ problem }));
    }
    const pause = Math.max(REFRESH_MS, IDLE_PER_BUSY * (Date.now() - began));
    this.#timer = setTimeout(() => this.refresh(), pause).unref();
  }
}

const eventOf = (news: object): string => `data: ${JSON.stringify(news)}\n\n`;
