import { CATALOG } from "./catalog.ts";
import { runCli } from "./shell/run.ts";

// A reader that stops early, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

runCli(CATALOG, process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
