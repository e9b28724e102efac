export { type Pulled, type PullRequest, pullPlan } from "./remote/pull.ts";
export { type Pushed, pushPlan } from "./remote/push.ts";
export { runWorker, type WorkerOptions, type WorkerResult } from "./worker/serve.ts";
