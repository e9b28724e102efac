/* One shell for this whole process, which ends what we started if we are killed outright and no handler of ours can run. */
import type { Socket } from "node:net";
import { spawnGroup } from "./spawn.ts";

/** Each line replaces the last. `read` fails when our end of the pipe closes, which the kernel does however we die. */
const WATCHER = `
while IFS=: read -r new_groups new_tags; do groups=$new_groups tags=$new_tags; done
tagged() {
  for tag in $tags; do
    if [ -e /proc/self/environ ]; then grep -lF "$tag" /proc/[0-9]*/environ | cut -d/ -f3
    else ps -AEww -o pid= -o command= | while read -r pid rest; do case $rest in *"$tag"*) echo "$pid"; esac; done
    fi
  done
}
signal() {
  found=
  for id in $groups $(tagged); do kill -s "$1" -- "$id" && found=yes; done
  [ "$found" ]
}
[ "$groups$tags" ] || exit 0
signal TERM; sleep 1; signal KILL && signal KILL
`;

interface Tie {
  readonly group?: number | undefined;
  readonly tag?: string | undefined;
}

const ties = new Set<Tie>();
let watcher: Socket | undefined;

/** Has a process group, or the processes with a tag, ended when we die. Gives the way to call that off. */
export function tieToUs(tie: Tie): () => void {
  ties.add(tie);
  tellWatcher();
  return () => {
    ties.delete(tie);
    tellWatcher();
  };
}

/** Starts the watcher unless it runs. */
export function openLifeline(): void {
  if (watcher) return;
  const forget = (): void => {
    watcher = undefined;
  };
  // The work matters more than its safety net, so a watcher that cannot start is only tried again next time.
  try {
    const child = spawnGroup(["/bin/sh", "-c", WATCHER, "dwp-lifeline"], {
      cwd: "/",
      env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? "/sbin"}`, LC_ALL: "C" },
      stdio: ["pipe", "ignore", "ignore"],
    });
    child.on("error", forget).on("exit", forget).unref();
    watcher = (child.stdin as Socket | null)?.on("error", () => {}).unref();
  } catch {
    return;
  }
  if (ties.size > 0) tellWatcher();
}

function tellWatcher(): void {
  const groups = [...ties].flatMap(({ group }) => (group ? `-${group}` : []));
  const tags = [...ties].flatMap(({ tag }) => tag ?? []);
  watcher?.write(`${groups.join(" ")}:${tags.join(" ")}\n`);
}
