schema: dwp/plan-file/v2
name: Café menu
goal: Print the menu
generation: v8
autonomy: {stall_budget: 2, promptable: ["local:w1:p2"], brain: true}
context: The menu is Markdown.
read: [README.md]
questions: [Are prices shown? It assumes not.]
cwd: apps/menu
shell: sh
quiet: false
doubts: false
idle: 300
sandbox: true
hosts: [example.com]
suite: [npm run lint, npm test]
retries: 2
scope: plan
lockfiles: false
refresh: false
tasks:
  - id: dishes
    title: List the dishes
    description: Soup comes first.
    read: [docs/dishes.md]
    touches: [src/dishes.js]
    changes_tests: The order is new
    check:
      run: npm run size
      cwd: web
      env: {LANG: fr}
      report: junit.xml
      retries: 3
      exclusive: [db]
      compare: {at_most: 200}
