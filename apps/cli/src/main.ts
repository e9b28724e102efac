import { CATALOG } from "./catalog.ts";
import { runCli } from "./shell/run.ts";
import { outliveOutput } from "./shell/streams.ts";

outliveOutput();
runCli(CATALOG, process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode || process.exitCode;
});
