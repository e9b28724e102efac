import { git } from "@dwp/io/git";
import { gitComplaint } from "@dwp/io/internal";
import { Refusal, someOf } from "@dwp/wire";

/** Moves a checkout forward. Git keeps edits to other files, staged or not, and changes nothing if one is in the way. */
export async function fastForwardCheckout(root: string, commit: string): Promise<Refusal | undefined> {
  try {
    const flags = [
      "--ff-only",
      "--quiet",
      "--no-autostash",
      "--no-overwrite-ignore",
      "--no-verify-signatures",
    ];
    await git(root, ["merge", ...flags, commit]);
    return undefined;
  } catch (error) {
    const complaint = gitComplaint(error);
    if (!complaint.includes("would be overwritten")) throw error;
    const files = Array.from(complaint.matchAll(/^\t(.+)$/gm), ([, file = ""]) => file);
    return new Refusal({
      kind: "denied",
      code: "uncommitted_in_the_way",
      message: `the plan's checkout has uncommitted edits to files that the work also changes: ${someOf(files)}`,
      next: "Commit those edits, or move them away.",
    });
  }
}
