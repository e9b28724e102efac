#!/bin/sh
# Writes the plan that release 0.2 leaves behind for later ones to open, after a build. It has the shape of the one that
# write.sh makes, and the records that 0.2 added. Never change what it wrote.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
kept="$here/0.2.0"
[ ! -e "$kept" ] || { echo "$kept is frozen." >&2; exit 1; }

work=/tmp/dwp-release
mkdir "$work"
trap 'rm -rf "$work"' EXIT
export PATH="$here/../../../apps/cli/dist/bin:$PATH" XDG_STATE_HOME="$work/state" HOME="$work"
git init -q -b main "$work/repo"
cd "$work/repo"
git config user.name Example
git config user.email example@example.com

cat >plan.yaml <<'PLAN'
schema: dwp/plan-file/v2
name: stored plan
goal: Hold one of each kind of record
context: Each file holds one word.
unattended: true
review: final
limits: {spend: 20 USD}
suite: test -d src
tasks:
  - id: hand
    title: Done by hand, with a control and a sign-off
    touches: [src/hand]
    checks: [{run: grep ok src/hand, control: {kind: regression, why: It was wrong}}]
    signoff: It reads well
  - id: lane
    title: Done in a lane after a handoff
    description: Its check is flaky, and its agent leaves litter.
    touches: [src/lane]
    check:
      run: grep ok src/lane && { [ -z "${FLAKE-}" ] || ! mkdir "$FLAKE"; }
      exclusive: words
    parallel: true
  - {id: asked, title: Waits for an answer, touches: [src/asked], check: grep ok src/asked}
PLAN
mkdir src
echo wrong >src/hand
dwp new plan.yaml
git add -A && git commit -qm "Begin"
dwp approve
sed -i.old 's/20 USD/30 USD/' plan.yaml && rm plan.yaml.old
dwp approve --note "More budget"
git commit -qam "Raise the budget"

dwp start hand
dwp done hand || true
echo ok >src/hand
dwp ledger signoff --criterion AC-hand-signoff --authority Example --evidence-path src/hand
dwp done hand
dwp decide --task hand --option ok --option fine --choice ok --reason Shorter --undo "Write fine"
git commit -qam "Do the first task"
dwp ledger roll

dwp escalate --task asked --class C3 --question "Which word?"
dwp tell lane "Keep it short."
dwp pool add first --kind command --enable -- sh -c 'echo half >src/lane; exit 75'
dwp pool add second --kind command --tier strong -- sh -c 'echo ok >src/lane; echo note >notes.txt'
git add -A && git commit -qm "Enable agents"
FLAKE="$work/flake" dwp run --as lead || [ $? = 6 ]
dwp ledger project

mkdir "$kept"
cp -R .dwp plan.yaml src "$kept"
find "$kept" \( -name .cache -o -name report.html \) -prune -exec rm -r {} +
grep -rl '"host":' "$kept" | xargs perl -pi -e 's/("host": ?)"[^"]*"/$1"example"/'
