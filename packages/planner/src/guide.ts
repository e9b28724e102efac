/** How to write a plan. The planner's brief, the skill and the MCP tool all say it in these words. */
export const PLANNING_GUIDE = `Each task goes to a fresh agent that sees only the repository and the plan's words, never this conversation. dwp counts a task as done only when it has run the task's checks itself, on a clean checkout.

- Study the code first. Name real files, real functions and real commands, and follow the repository's conventions.
- Keep tasks small: one change that can be reviewed alone, with its tests, and that leaves the suite passing. Never split tests from the code that makes them pass. Add no task that only runs the suite or reviews: dwp does both.
- An \`id\` is lowercase letters and digits, joined by hyphens: \`foreign-key\`, not \`foreign_key\`.
- A \`description\` says what is wanted and why: behaviour, examples, edge cases, and any name or signature that another task relies on. Put what all tasks need in \`context\`.
- A \`check\` is a shell command, run from the repository's root, that fails before the task's work and passes after it. Run the task's own tests, and list their files under \`tests\`. Mind the runner's settings: a coverage threshold, for one, fails a run of a few files. A check needs no network and asks nothing. Use \`signoff: WHAT TO CONFIRM\` only for what no command can judge, since the task then waits for a person.
- A task that must remove or correct existing tests says why in \`changes_tests\`; otherwise that is taken for cheating.
- \`after\` lists the tasks whose work this one needs. Mark a task \`parallel\` if its \`touches\` and \`tests\` overlap those of no task that could run at the same time. A file that every task would add to, such as a changelog, goes to one last task: say in \`context\` that the others leave it alone.
- \`setup\` prepares a fresh checkout. \`suite\` is what must pass at the end. With \`scope: plan\`, \`touches\` is a forecast and not a fence.
- Under \`questions\` put what only the person can settle, each with what the plan assumes meanwhile.
- Quote a YAML value that holds \`: \` or \` #\`, or that starts with a symbol. Write no secret.

\`\`\`yaml
name: unique slugs
goal: Every post has a readable URL that no other post has
context: |
  Posts are stored by src/store.js. The project has no dependencies; add none.
read: [CONTRIBUTING.md]
questions:
  - Should old URLs redirect? Assumed not.
unattended: true
scope: plan
setup: [npm ci]
suite: [npm test]
tasks:
  - id: slug
    title: Turn a title into a slug
    description: |
      Export \`slugify(title)\` from src/slug.js. It lowercases, drops accents and joins words with "-":
      "Café au lait!" gives "cafe-au-lait". A title with no letter or digit gives "post".
    touches: [src/slug.js]
    tests: [test/slug.test.js]
    check: node --test test/slug.test.js
  - id: unique
    title: Give each stored post a slug of its own
    description: |
      \`addPost\` sets \`post.slug\` with \`slugify\`, and appends -2, -3 and so on while that slug is taken.
    read: [src/store.js]
    after: [slug]
    touches: [src/store.js]
    tests: [test/unique.test.js]
    check: node --test test/unique.test.js
\`\`\``;
