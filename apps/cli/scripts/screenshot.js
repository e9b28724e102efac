/* Makes docs/ui.png again: `dwp ui` on a real run of a small project, whose agents are shell scripts. Needs Chromium. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const home = mkdtempSync(join(tmpdir(), "dwp-screenshot-"));
const options = { cwd: join(home, "blog"), env: { PATH: process.env.PATH, HOME: home } };
const run = (program, ...args) => execFileSync(program, args, { ...options, stdio: "pipe" });
const dwp = [here("../dist/dwp.cjs")];

cpSync(here("screenshot/blog"), options.cwd, { recursive: true });
run("git", "init", "-q", "-b", "main");
run("git", "config", "user.name", "You");
run("git", "config", "user.email", "you@example.com");
run("node", ...dwp, "init");
run("node", ...dwp, "new", "plan.yaml");
run("node", ...dwp, "approve", "--by", "You");
for (const account of ["first", "second"])
  run(
    "node",
    ...dwp,
    "pool",
    "add",
    account,
    "--kind",
    "command",
    "--enable",
    "--",
    "sh",
    here("screenshot/agent.sh"),
  );
run("git", "add", "-A");
run("git", "commit", "-qm", "Plan the URLs");

const children = [["ui"], ["run", "--stay"]].map((args) => spawn("node", [...dwp, ...args], options));
const browser = await chromium.launch({
  executablePath: run("sh", "-c", "command -v chromium").toString().trim(),
});
try {
  const page = await browser.newPage({ viewport: { width: 1040, height: 800 }, reducedMotion: "reduce" });
  await page.goto(String((await once(children[0].stdout, "data"))[0]).trim());
  await page.getByText("Running, with 1 question").waitFor({ timeout: 120_000 });
  await page.locator(".activity", { hasText: "node --test" }).nth(1).waitFor({ timeout: 120_000 });
  const { y, height } = await page.locator("#tasks figure").boundingBox();
  const clip = { x: 0, y: 0, width: 1040, height: y + height + 10 };
  await page.screenshot({ path: here("../../../docs/ui.png"), fullPage: true, clip });
} finally {
  await browser.close();
  await Promise.all(children.map((child) => child.kill("SIGINT") && once(child, "exit")));
  rmSync(home, { recursive: true, force: true });
}
