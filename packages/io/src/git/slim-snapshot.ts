import { checkoutOf } from "./repository.ts";
import { git } from "./run.ts";
import { withScratchIndex } from "./scratch-index.ts";

/**
 * A snapshot's commit made again without the untracked files that are still the same in `tree`, or nothing if it has
 * none. `messageFor` is given their paths from the top of the checkout.
 */
export async function slimSnapshot(
  root: string,
  { commit, tree, messageFor }: { commit: string; tree: string; messageFor(dropped: string[]): string },
): Promise<string | undefined> {
  const checkout = await checkoutOf(root);
  if (!checkout) return undefined;
  return withScratchIndex(checkout, async (run) => {
    const namesIn = async (...range: string[]): Promise<string[]> =>
      (await run(["diff-tree", "-r", "-z", "--name-only", "--no-renames", ...range]))
        .split("\0")
        .filter(Boolean);
    const changed = new Set(await namesIn(commit, tree));
    const dropped = (await namesIn("--diff-filter=A", `${commit}^`, commit)).filter(
      (name) => !changed.has(name),
    );
    if (dropped.length === 0) return undefined;
    await run(["read-tree", commit]);
    await run(["update-index", "--force-remove", "-z", "--stdin"], dropped);
    const slim = (await run(["write-tree", "--missing-ok"])).trim();
    const input = messageFor(dropped.map((name) => Buffer.from(name, "latin1").toString()));
    return git(root, ["commit-tree", "--no-gpg-sign", "-p", `${commit}^`, slim], { input });
  });
}
