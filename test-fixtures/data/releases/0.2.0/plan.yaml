schema: dwp/plan-file/v2
name: stored plan
goal: Hold one of each kind of record
context: Each file holds one word.
unattended: true
review: final
limits: {spend: 30 USD}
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
