import { once } from "node:events";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { findProgram } from "#kit/programs.ts";
import { until } from "#kit/sandbox.ts";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";

const executablePath = findProgram("chromium") ?? findProgram("chromium-browser");
if (!executablePath) console.warn("Skipped the browser tests of dwp ui: chromium is not on the PATH.");

const HOSTILE = "<img src=x onerror=alert(1)>";
const lane = (id: string) => ({ id, parallel: true });

describe.skipIf(!executablePath)("dwp ui in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  /** `incidents` gathers whatever the page throws, pops up, breaks of its policy or asks of anybody else. */
  async function open(plan) {
    const url = String((await once(plan.dwp(["ui", "--by", "Robin"]).stdout, "data"))[0]).trim();
    const page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    onTestFinished(() => page.close());
    const incidents = [];
    for (const event of ["pageerror", "dialog"]) page.on(event, (what) => incidents.push(what));
    page.on("console", (line) => /Content Security Policy/.test(line.text()) && incidents.push(line.text()));
    page.on("request", (request) => request.url().startsWith(url) || incidents.push(request.url()));
    await page.goto(url);
    const row = (id: string) => page.locator(`#row-T-${id}`);
    const press = (within, name: string) => within.getByRole("button", { name, exact: true }).click();
    return { page, incidents, row, press };
  }

  test("a running plan is told, stopped, resumed, answered and sent back through the page", async () => {
    const script = `echo "$DWP_PANE sees ${HOSTILE}"; mkdir -p src; echo "$turn ${HOSTILE}" >> src/$name.txt
case $DWP_PANE in
  T-a.1|T-b.1) await never;;
  T-c.1) await ask; dwp escalate --class C3 --question "Euros or ${HOSTILE}?"; exit;;
  T-b.2|T-d.1) await last;;
esac; echo ok >> src/$name.txt`;
    const plan = await swarmPlan({
      tasks: ["a", "b", "c", "d"].map(lane),
      agents: { ada: script, bob: script, cy: script, di: script },
    });
    const { page, incidents, row, press } = await open(plan);
    const run = plan.run(["--stay"]);
    for (const id of ["a", "b"])
      await page.locator(".lane", { hasText: `T-${id}.1 sees ${HOSTILE}` }).waitFor();

    // By keyboard alone. What is being typed outlasts the news that comes meanwhile.
    await page.locator(".lane a[href='#T-a']").press("Enter");
    await page.locator("#row-T-a > summary:focus").waitFor();
    await page.keyboard.press("Tab");
    await page.keyboard.type("Use `tabs`");
    plan.desk.write({ ask: "" });
    await page.getByRole("heading", { name: "Running, with 1 question for you" }).waitFor();
    await page.keyboard.type(", please.");
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await row("a").getByText("✓ done").waitFor();
    expect(plan.brief("T-a.2")).toMatch(/From the person \(Robin\).*Use `tabs`, please\./s);
    await row("a")
      .locator(".diff .add", { hasText: `2 ${HOSTILE}` })
      .waitFor();

    await row("b").locator("summary").first().click();
    await press(row("b"), "Stop now");
    await press(page.locator(".look", { hasText: "Robin stopped this task" }), "Resume");
    await page.locator(".lane", { hasText: "T-b.2 sees" }).waitFor();

    const question = page.locator(".look", { hasText: `Euros or ${HOSTILE}?` });
    await press(question, "Answer");
    await question.getByText("There are no words to send.").waitFor();
    await page.setViewportSize({ width: 320, height: 640 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
    await question.getByRole("textbox").fill("Euros");
    await question.getByRole("textbox").press("Control+Enter");
    await row("c").getByText("✓ done").waitFor();
    expect(plan.brief("T-c.2")).toMatch(/person.s answer.*^Euros$/ms);

    await row("a").getByRole("textbox").fill("Say it twice.");
    await press(row("a"), "Send back");
    await until(() => plan.desk.has("T-a.3.brief"));

    // The connection drops, and the run ends unseen.
    await page.context().setOffline(true);
    await page.evaluate(() => window.stop());
    await page.getByText("No connection to dwp ui").waitFor();
    plan.desk.write({ last: "" });
    expect((await run).exitCode).toBe(0);
    await page.context().setOffline(false);
    await page.getByRole("heading", { name: /^Complete/ }).waitFor();
    await row("a")
      .locator(".diff .add", { hasText: `3 ${HOSTILE}` })
      .waitFor();

    expect(plan.brief("T-a.3")).toContain("Say it twice.");
    expect(plan.repo.git("show", `${PLAN_BRANCH}:src/b.txt`)).toBe(`1 ${HOSTILE}\n2 ${HOSTILE}\nok`);
    expect([
      await page.locator("#connection").isVisible(),
      await page.locator("img").count(),
      incidents,
    ]).toEqual([false, 0, []]);
  });
});
