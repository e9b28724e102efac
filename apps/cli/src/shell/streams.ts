/** Output that cannot be written, as on a full disk, stops no work. The command says so once, and does not exit 0. */
export function outliveOutput(): void {
  let hasFailed = false;
  process.stdout.on("error", ({ code, message }: NodeJS.ErrnoException) => {
    // A reader that stops early, such as `head`, is no failure.
    if (code === "EPIPE" || hasFailed) return;
    hasFailed = true;
    process.exitCode ||= 1;
    process.stderr.write(
      `ERROR: Cannot write the output (${message}). What the command did still stands.\nNext: Free some space, or send the output elsewhere.\n`,
    );
  });
  // There is nowhere left to report this one.
  process.stderr.on("error", () => {});
}
