import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";

async function served() {
  const plan = await approvedPlan();
  const server = plan.repo.dwp(["ui"]);
  onTestFinished(() => void server.kill("SIGKILL"));
  const url = new URL(String((await once(server.stdout, "data"))[0]).trim());
  const ask = async (path: string, headers = {}, body?: string) => {
    const method = body === undefined ? "GET" : "POST";
    const [response] = await once(request(new URL(path, url), { method, headers }).end(body), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  return { ...plan, server, url, ask };
}

test("only the person's own page, with the token, may read or act", async () => {
  const { url, ask, events, server } = await served();
  const { origin } = url;
  const tell = JSON.stringify({ act: "tell", task: "T-a", text: "Use tabs." });
  const refused = await Promise.all([
    ask("/"),
    ask("/events"),
    ask(`${url.pathname.slice(0, -2)}/`),
    ask("/act", { origin }, tell),
    ask("", { host: `example.test:${url.port}` }),
    ask("act", { host: "example.test", origin: "http://example.test" }, tell),
    ask("events", { origin: "http://127.0.0.1:1" }),
    ask("act", { origin: "null" }, tell),
    ask("act", {}, tell),
  ]);
  expect(refused.map(({ status }) => status)).toEqual(refused.map(() => 403));
  const malformed = ["{", '{"act":"approve"}', '{"act":"tell","text":"x"}', '{"act":"answer","text":"x"}'];
  for (const body of malformed)
    expect(await ask("act", { origin }, body)).toMatchObject({
      status: 409,
      body: expect.stringContaining("Next:"),
    });
  expect(events()).toHaveLength(1);

  const page = await ask("");
  expect([url.hostname, page.status, (await ask("tasks/T-z")).status]).toEqual(["127.0.0.1", 200, 404]);
  expect(page.headers["content-security-policy"]).toMatch(/^default-src 'none'(?!.*unsafe)/);
  expect((await ask("act", { origin }, tell)).body).toContain("No run is going");
  expect(events()).toHaveLength(2);
  server.kill("SIGINT");
  expect((await server).exitCode).toBe(0);
});

test("no agent may start it, and a port that is taken is named", async () => {
  const { repo, url } = await served();
  const agents = [{ DWP_DEPTH: "1" }, { DWP_ROLE: "planner" }, { DWP_PANE: "helper" }];
  const results = await Promise.all([
    ...agents.map((env) => repo.dwp(["ui"], { env })),
    repo.dwp(["ui", "--port", url.port]),
    repo.dwp(["ui", "--port", "70000"]),
  ]);
  expect(
    results.map(({ exitCode, stdout, stderr }) => [exitCode, stdout, stderr.split(" ", 2).join(" ")]),
  ).toEqual([
    [1, "", "REFUSED: A"],
    [1, "", "REFUSED: A"],
    [1, "", "REFUSED: The"],
    [1, "", "ERROR: Cannot"],
    [1, "", "ERROR: Cannot"],
  ]);
});
