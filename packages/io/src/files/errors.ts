import { Refusal, type RefusalCode } from "@dwp/wire";

const FREE_SPACE = "Free some space and run the command again.";
const CHECK_PATH = "Check the path and try again.";
const CHECK_ACCESS = "Check its owner and permissions, then run the command again.";

const CAUSES: Readonly<Record<string, readonly [code: RefusalCode, cause: string, next: string]>> = {
  ENOENT: ["file_not_found", "it does not exist", CHECK_PATH],
  ENOTDIR: ["file_not_found", "a part of the path is not a directory", CHECK_PATH],
  EISDIR: ["not_a_file", "it is a directory", "Name a file instead."],
  EEXIST: ["path_taken", "a file is in the way", CHECK_PATH],
  ELOOP: ["file_not_found", "its links form a loop", CHECK_PATH],
  ENAMETOOLONG: ["file_not_found", "the name is too long", CHECK_PATH],
  EACCES: ["permission_denied", "permission is denied", CHECK_ACCESS],
  EPERM: ["permission_denied", "permission is denied", CHECK_ACCESS],
  EROFS: ["permission_denied", "the file system is read-only", "Work on a writable copy."],
  ENOSPC: ["disk_full", "the disk is full", FREE_SPACE],
  EDQUOT: ["disk_full", "the disk quota is used up", FREE_SPACE],
  EFBIG: [
    "disk_full",
    "the file size limit is reached",
    "Raise the limit (ulimit -f) and run the command again.",
  ],
};

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

export function isAbsence(error: unknown): boolean {
  return errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR";
}

/** Runs a file operation, and turns the failures that a user can fix into refusals. */
export function explained<T>(action: "read" | "write", path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const known = CAUSES[errorCode(error) ?? ""];
    if (!known) throw error;
    const [code, cause, next] = known;
    throw new Refusal({ code, message: `Cannot ${action} ${path}: ${cause}.`, next, cause: error });
  }
}
