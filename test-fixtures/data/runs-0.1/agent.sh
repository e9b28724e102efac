#!/bin/sh
# The pool's one agent. It appends, so that a lost edit or a task done twice shows in the result.
name=${DWP_TASK#T-}
cat >/dev/null

# Only make.sh sets SCENE, to leave a task half done.
begin() {
  echo begun >>"src/$name.txt"
  echo staged >"src/$name.staged.txt" && git add "src/$name.staged.txt"
  echo untracked >"src/$name.new.txt"
}
ask() { dwp escalate --class C3 --question "Tabs or spaces?"; }
case "${SCENE:-}:$name" in
parked:b)
  begin
  echo '{"reason":"context_pressure","next":["Finish b."],"from":{"pane":"T-b.1"}}' | dwp handoff write --task T-b --json -
  ask
  exit
  ;;
parked:c) begin && ask && exit ;;
crashed-at-work:[bc]) begin && touch "$MARKS/$name" && exec sleep 600 ;;
esac

echo finished >>"src/$name.txt"
