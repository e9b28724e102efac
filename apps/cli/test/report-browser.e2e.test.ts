import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { findProgram } from "#kit/programs.ts";
import { eventfulPlan, HOSTILE } from "../../../packages/report/test/eventful-plan.ts";

const executablePath = findProgram("chromium") ?? findProgram("chromium-browser");
if (!executablePath) console.warn("Skipped the report's browser tests: chromium is not on the PATH.");

const PHONE = { width: 320, height: 640 };
const DESKTOP = { width: 1200, height: 800 };

describe.skipIf(!executablePath)("the report in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  /** `incidents` gathers whatever the page logs, throws, pops up or asks for. */
  async function open(repo) {
    await repo.dwp(["report", "--out", "report.html"], { reject: true });
    const url = pathToFileURL(repo.path("report.html")).href;
    const page = await browser.newPage({ viewport: DESKTOP, colorScheme: "light" });
    onTestFinished(() => page.close());
    const incidents = [];
    for (const event of ["console", "pageerror", "dialog"]) page.on(event, (what) => incidents.push(what));
    page.on("request", (request) => request.url() === url || incidents.push(request.url()));
    await page.goto(url);
    return { page, incidents };
  }

  async function overflowAt(page, viewport) {
    await page.setViewportSize(viewport);
    return page.evaluate(() => {
      for (const details of document.querySelectorAll("details")) details.open = true;
      return document.documentElement.scrollWidth - innerWidth;
    });
  }

  /** The lightness of the ground and of the text, from 0 to 255. */
  const shades = (page) =>
    page.evaluate(() =>
      [getComputedStyle(document.documentElement).backgroundColor, getComputedStyle(document.body).color].map(
        (colour) => Number(colour.match(/\d+/g)[1]),
      ),
    );

  test("the page stands alone, keeps users' text as text, fits a phone and follows the colour scheme", async () => {
    const { repo } = await eventfulPlan((words) => `${words} ${HOSTILE} ${"W".repeat(60)}`);
    const { page, incidents } = await open(repo);

    expect(await page.locator("img, script, link, [onerror], [src], a:not([href^='#'])").count()).toBe(0);
    expect(await page.locator(".goal").textContent()).toContain(HOSTILE.slice(0, HOSTILE.indexOf("\u001b")));
    expect(await page.locator("h2").allTextContents()).toEqual([
      "Needs a look",
      "Tasks",
      "Caveats",
      "Timeline",
      "Spend",
      "Handoffs and successions",
      "Amendments",
      "Decisions",
      "Escalations",
    ]);
    for (const viewport of [DESKTOP, PHONE]) {
      expect(await overflowAt(page, viewport)).toBe(0);
      expect(await page.locator(".graph:visible a").count()).toBe(3);
    }

    const [lightGround, lightText] = await shades(page);
    await page.emulateMedia({ colorScheme: "dark" });
    const [darkGround, darkText] = await shades(page);
    expect(Math.min(lightGround, darkText)).toBeGreaterThan(200);
    expect(Math.max(darkGround, lightText)).toBeLessThan(50);
    expect(incidents).toEqual([]);
  });

  test.for([20, 100])("in a graph of %i tasks, selecting one opens its evidence", async (length) => {
    const tasks = Array.from({ length }, (_, at) => ({ id: `p${at}`, after: at > 0 ? [`p${at >> 1}`] : [] }));
    const { page, incidents } = await open((await approvedPlan({ tasks })).repo);
    const evidence = page.getByText("Part p17 works.");
    expect(await evidence.isVisible()).toBe(false);
    await page.locator(".graph:visible a[href='#T-p17']").click();
    await evidence.waitFor();
    expect(await overflowAt(page, PHONE)).toBe(0);
    expect(incidents).toEqual([]);
  });
});
