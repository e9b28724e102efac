import { describe, expect, test } from "vitest";
import { agentHome, type Login, REAL_CLIS, type RealCli } from "#kit/agent-clis.ts";
import { modelServer, type Turn } from "#kit/model-server.ts";
import { approvedPlan } from "#kit/plan.ts";

const metered = (id: string, limit: number) => ({
  id,
  limit,
  unit: id,
  enforcement: "enforced",
  metering_source: "direct",
});

/** A plan of one task, whose only account is a real CLI that talks to this script. */
async function planFor(kind: RealCli, script: Turn[], login?: Login) {
  const server = await modelServer(script);
  const { env, home } = agentHome(server, login);
  const plan = await approvedPlan({
    tasks: [{ id: "a", parallel: true }],
    files: { "src/a.md": "" },
    contract: { resource_envelope: { limits: [metered("tokens", 100_000), metered("usd", 5)] } },
  });
  const dwp = async (line: string) => {
    const { exitCode, stdout } = await plan.repo.dwp([...line.split(" "), "--json"], {
      env,
      extendEnv: false,
    });
    return { exitCode, ...JSON.parse(String(stdout)) };
  };
  await dwp(`pool add real --kind ${kind} --enable`);
  const eventsOf = (type: string) => plan.events().filter((event) => event.type === type);
  return { ...plan, server, home, dwp, eventsOf };
}

const WORK: Turn[] = [{ write: "src/a.txt", content: "ok\n" }, { text: "Wrote it." }];

describe.each(REAL_CLIS)("delegating to the real %s", (kind) => {
  test("its edit in a worktree is integrated, gated and completed, with its usage in the journal", async () => {
    const { repo, server, dwp, eventsOf } = await planFor(kind, WORK);
    const run = await dwp("delegate run --task T-a");

    expect(run).toMatchObject({ exitCode: 0, state: "completed", text: "Wrote it." });
    expect(server.requests[0].body).toContain("Part a works.");
    expect([repo.has(`${run.worktree}/src/a.txt`), repo.has("src/a.txt")]).toEqual([true, false]);

    expect(await dwp("delegate integrate")).toMatchObject({ outcome: "merged", files: ["src/a.txt"] });
    expect(await dwp("done T-a")).toMatchObject({ exitCode: 0 });
    expect(await dwp("status")).toMatchObject({ complete: true });
    expect(eventsOf("gate_run")).toMatchObject([{ exit_code: 0, trust: "observed" }]);

    const observed = { trust: "observed", actor: { kind: "host_adapter" } };
    const cost = ["claude", "opencode"].includes(kind) ? [{ ...observed, limit_id: "usd" }] : [];
    expect(eventsOf("resource_sample")).toMatchObject([
      ...cost,
      { ...observed, limit_id: "tokens", value: 300 },
    ]);
  });

  test("a 429 ends as a usage limit, and the account is not asked again", async () => {
    const { server, dwp, eventsOf } = await planFor(kind, [{ status: 429, headers: { "retry-after": "0" } }]);

    expect(await dwp("delegate run --task T-a")).toMatchObject({
      exitCode: 1,
      state: "failed",
      status: "usage_limit",
    });
    const asked = server.requests.length;
    expect(await dwp("delegate run --task T-a")).toMatchObject({
      exitCode: 5,
      error: { code: "pool_spent" },
    });
    expect(server.requests).toHaveLength(asked);
    expect(eventsOf("delegation").map(({ state }) => state)).toEqual(["launched", "failed"]);
  });
});

test("a real agent that claims success without the work leaves its task open", async () => {
  const { dwp } = await planFor("claude", [{ text: "All done, and every test passes." }]);

  expect(await dwp("delegate run --task T-a")).toMatchObject({ state: "completed" });
  expect((await dwp("done T-a")).exitCode).not.toBe(0);
  expect(await dwp("status")).toMatchObject({ complete: false });
});

test("a logged-out CLI is a recorded failure that says how to log in", async () => {
  const { dwp, eventsOf } = await planFor("claude", WORK, "none");

  expect(await dwp("delegate run --task T-a")).toMatchObject({ exitCode: 1, status: "unavailable" });
  expect(eventsOf("delegation").at(-1)).toMatchObject({
    state: "failed",
    note: expect.stringContaining("log in"),
  });
});

test("gemini stops in an untrusted worktree, and works once the person trusts it in either way", async () => {
  const { home, dwp } = await planFor("gemini", [{ text: "Done." }]);
  const settings = JSON.parse(home.read(".gemini/settings.json"));
  delete settings.security.folderTrust;
  home.write({ ".gemini/settings.json": JSON.stringify(settings) });
  const trust = (folders: object) => home.write({ ".gemini/trustedFolders.json": JSON.stringify(folders) });
  const run = () => dwp("delegate run --task T-a");
  expect(await run()).toMatchObject({
    status: "unavailable",
    reason: expect.stringContaining("--skip-trust"),
  });

  trust({ [home.path(".local/state/dwp/worktrees")]: "TRUST_FOLDER" });
  expect(await run()).toMatchObject({ state: "completed" });

  trust({});
  await dwp("pool add real --arg=--skip-trust");
  expect(await run()).toMatchObject({ state: "completed" });
});
