// Loaded into a lead. On descriptor 3 it reports, for each task as it is done, the processes started and the CPU used so far.
const childProcess = require("node:child_process");
const { readFileSync, writeSync } = require("node:fs");

const MS_PER_TICK = 10;
let [processes, done] = [0, 0];

const { spawn } = childProcess.ChildProcess.prototype;
childProcess.ChildProcess.prototype.spawn = function (options) {
  processes += 1;
  return spawn.call(this, options);
};

/** Its own, and that of the processes that it has waited for. */
function cpuMs() {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) * MS_PER_TICK, 0);
}

const report = () => writeSync(3, `${JSON.stringify({ processes, cpuMs: cpuMs() })}\n`);
const write = process.stderr.write.bind(process.stderr);
process.stderr.write = (text, ...rest) => {
  if (/: done\n/.test(text)) {
    report();
    if (++done === Number(process.env.BENCH_STOP_AFTER)) process.kill(process.pid, "SIGINT");
  }
  return write(text, ...rest);
};
process.on("exit", report);
