import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { Sandbox, scratchDir } from "./sandbox.ts";

/** `gh` speaks plain HTTP to this host, and so through a proxy. */
const ADDRESS = "http://github.localhost/ada/shop";

/** Gives the repository an `origin`: a server on 127.0.0.1 that serves a bare repository, and answers `gh` as GitHub does. */
export async function standInGitHub(repo: Sandbox) {
  const origin = new Sandbox(scratchDir());
  origin.git("init", "-q", "--bare", "-b", "main");
  repo.git("remote", "add", "origin", `${ADDRESS}.git`);
  origin.git("fetch", "-q", repo.root, "main:main");

  const pulls = [];
  const answer = (method: string, path: string, { query = "", variables, ...fields }) => {
    const number = /\/repos\/ada\/shop\/pulls\/(\d+)$/.exec(path)?.[1];
    if (method === "PATCH" && number) return Object.assign(pulls[number - 1], fields);
    if (query.includes("createPullRequest")) {
      const pull = {
        ...variables.input,
        url: `${ADDRESS}/pull/${pulls.length + 1}`,
        isCrossRepository: false,
      };
      pulls.push(pull);
      return { data: { createPullRequest: { pullRequest: { id: "PR", url: pull.url } } } };
    }
    if (variables?.owner !== "ada") return { errors: [{ message: "No such repository" }] };
    const head = variables?.headBranch ?? variables?.headRefName;
    const nodes = pulls.filter(({ headRefName }) => headRefName === head);
    const about = { id: "R", name: "shop", owner: { login: "ada" }, viewerPermission: "WRITE" };
    const pullRequests = { totalCount: nodes.length, nodes, pageInfo: { hasNextPage: false } };
    return { data: { repository: { ...about, defaultBranchRef: { name: "main" }, pullRequests } } };
  };
  const server = createServer(async (request, response) => {
    const input = await buffer(request);
    const service = /git-(upload-pack|receive-pack)$/.exec(request.url)?.[1];
    if (service) return serveGit(origin, service, request.method === "GET" ? undefined : input, response);
    const reply = answer(request.method, request.url, JSON.parse(input.toString() || "{}"));
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());

  const proxy = `http://127.0.0.1:${server.address().port}`;
  repo.git("config", "http.proxy", proxy);
  const env = {
    ...{
      HTTP_PROXY: proxy,
      HTTPS_PROXY: proxy,
      http_proxy: proxy,
      https_proxy: proxy,
      NO_PROXY: "",
      no_proxy: "",
    },
    ...{ GH_HOST: "github.localhost", GH_TOKEN: "dummy", GH_CONFIG_DIR: scratchDir() },
  };
  return { origin, pulls, env };
}

/** Git's smart HTTP. With no input, the client is asking for the refs. */
function serveGit(origin: Sandbox, service: string, input: Buffer | undefined, response) {
  const args = [service, "--stateless-rpc", ...(input ? [] : ["--advertise-refs"]), origin.root];
  const banner = `# service=git-${service}\n`;
  response.writeHead(200, {
    "content-type": `application/x-git-${service}-${input ? "result" : "advertisement"}`,
  });
  if (!input) response.write(`${(banner.length + 4).toString(16).padStart(4, "0")}${banner}0000`);
  response.end(spawnSync("git", args, { input }).stdout);
}
