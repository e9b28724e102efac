#!/usr/bin/env bash
# Usage: make.sh PATH/TO/0.1/dwp.cjs. Plays each scene with that release, and packs what it leaves.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cli=$(realpath "$1")
base=/tmp/dwp-fixture
plan=PLAN_001_upgrade_plan

dwp() { node "$cli" "$@"; }
await() { until [ -e "$MARKS/$1" ]; do sleep 0.1; done; }
task() { echo "  - {id: $1, title: Part $1, touches: ['src/$1.*'], check: grep finished src/$1.txt, $2}"; }

# Starts a repository with an approved plan. Its tasks come on stdin.
prepare() {
  rm -rf "$base" && mkdir -p "$base"/{repo/src,home,marks,bin} && cd "$base/repo"
  cat >"$base/anonymous.cjs" <<'JS'
const os = require("node:os");
os.hostname = () => "fixture-host";
os.userInfo = () => ({ username: "ada" });
JS
  export HOME=$base/home XDG_STATE_HOME=$base/state MARKS=$base/marks USER=ada NODE_OPTIONS="--require $base/anonymous.cjs"
  git config --global user.name Ada && git config --global user.email ada@example.com
  git init -q -b main --template=
  { printf 'name: upgrade\ngoal: Finish every part.\nunattended: true\ntasks:\n' && cat; } >plan.yaml
  for name in a b c d; do echo base >"src/$name.txt"; done
  cp "$here/agent.sh" .
  dwp init && dwp new plan.yaml && dwp approve --by Ada
  dwp pool add ada --kind command --enable -- sh agent.sh
  dwp pool add bo --kind command -- sh agent.sh
  git add -A && git commit -qm "Add the plan"
}

pack() { node "$here/pack.js" "$base" >"$here/$SCENE.json.gz"; }

export SCENE=parked
prepare < <(task a 'parallel: true' && task b 'parallel: true, after: [a]' && task c 'parallel: true, after: [a]' && task d 'after: [b, c]')
dwp run || true
# Parking commits what the agents left, so the uncommitted edits are the person's.
(cd "$XDG_STATE_HOME"/dwp/worktrees/*/$plan/T-b && echo by hand | tee -a src/b.txt >src/b.notes.txt)
pack

export SCENE=crashed-at-work
prepare < <(task a 'parallel: true' && task b 'parallel: true, after: [a]' && task c 'after: [a]' && task d 'after: [b, c]')
node "$cli" run &
await b && await c && sleep 1 && kill -9 $! && sleep 3
pack

export SCENE=crashed-at-landing
prepare < <(task a 'parallel: true' && task b 'parallel: true, after: [a]' && task c 'after: [b]' && task d 'after: [c]')
# This git kills the lead in place of moving the plan's branch for the second time.
cat >"$base/bin/git" <<SH
#!/bin/sh
case "\$*" in *"update-ref refs/heads/dwp/$plan/main "*^) mkdir "$MARKS/moved" 2>/dev/null || { kill -9 \$PPID; exit 1; } ;; esac
exec $(command -v git) "\$@"
SH
chmod +x "$base/bin/git"
PATH=$base/bin:$PATH dwp run || true
pack
rm -rf "$base"
