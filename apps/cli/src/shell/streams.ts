/** Output that cannot be written, as on a full disk, stops no work. The command says so once, and does not exit 0. */
export function outliveOutput(): void {
  let hasFailed = false;
  onErrorOf("stdout", ({ code, message }: NodeJS.ErrnoException) => {
    // A reader that stops early, such as `head`, is no failure.
    if (code === "EPIPE" || hasFailed) return;
    hasFailed = true;
    process.exitCode ||= 1;
    process.stderr.write(
      `ERROR: Cannot write the output (${message}). What the command did still stands.\nNext: Free some space, or send the output elsewhere.\n`,
    );
  });
  // There is nowhere left to report this one.
  onErrorOf("stderr", () => {});
}

/** Node makes each stream at its first use, which a silent hook need not pay for. */
function onErrorOf(name: "stdout" | "stderr", listener: (error: NodeJS.ErrnoException) => void): void {
  const original = Object.getOwnPropertyDescriptor(process, name) as PropertyDescriptor;
  Object.defineProperty(process, name, {
    configurable: true,
    get: () => Object.defineProperty(process, name, original)[name].on("error", listener),
  });
}
