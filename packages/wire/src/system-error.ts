import { Refusal } from "./refusal.ts";

const SYSTEM_ADVICE: Readonly<Record<string, string>> = {
  EACCES: "Check the permissions of that path, then run the command again.",
  EDQUOT: "Free some disk space, then run the command again.",
  EFBIG: "Raise the file size limit, then run the command again.",
  ENOSPC: "Free some disk space, then run the command again.",
  EPERM: "Check the permissions of that path, then run the command again.",
  EROFS: "Move the plan to a writable file system, then run the command again.",
};

/** A refusal as it is, and a failed system call as one; anything else is a bug. */
export function asRefusal(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (!(error instanceof Error && "syscall" in error && "code" in error)) return undefined;
  return new Refusal({
    code: "system_error",
    message: `${error.message}.`,
    next: SYSTEM_ADVICE[String(error.code)] ?? "Check that path, then run the command again.",
  });
}
