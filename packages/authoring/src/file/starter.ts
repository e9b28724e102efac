import { PLAN_FILE } from "./schema.ts";

const SETUP_BY_LOCKFILE: readonly (readonly [lockfile: string, command: string])[] = [
  ["pnpm-lock.yaml", "pnpm install --frozen-lockfile"],
  ["package-lock.json", "npm ci"],
  ["yarn.lock", "yarn install --frozen-lockfile"],
  ["bun.lock", "bun install --frozen-lockfile"],
  ["bun.lockb", "bun install --frozen-lockfile"],
  ["uv.lock", "uv sync --frozen"],
  ["poetry.lock", "poetry install"],
  ["Pipfile.lock", "pipenv sync --dev"],
  ["Cargo.lock", "cargo fetch --locked"],
  ["go.sum", "go mod download"],
  ["Gemfile.lock", "bundle install"],
  ["composer.lock", "composer install"],
];

/** A valid plan file to edit. `rootFiles` are the names at the top of the repository. */
export function starterFor(rootFiles: readonly string[]): string {
  const found = SETUP_BY_LOCKFILE.filter(([lockfile]) => rootFiles.includes(lockfile));
  const setup =
    found.length === 0
      ? "# setup: [make deps]"
      : ["setup:", ...found.map(([lockfile, command]) => `  - ${command}  # suggested by ${lockfile}`)].join(
          "\n",
        );
  return `# A plan for dwp. Edit it, then run \`dwp new\` with this file's name.
schema: ${PLAN_FILE}
name: my first plan
goal: Say what is true when the plan is done

tasks:
  - id: first
    title: Say what to do
    touches: [src/first.js]                 # what the task may change
    check: node --test test/first.test.js   # it is done only when this passes

  # - id: second
  #   title: Build on the first task
  #   after: [first]
  #   touches: [src/second.js]
  #   tests: [test/second.test.js]          # test files that it may write
  #   parallel: true                        # run it beside others
  #   checks:
  #     - run: node --test test/second.test.js
  #       statement: Say what a pass shows
  #       control: discrimination           # must fail without the work
  #     - run: npm run lint
  #       timeout: 5m
  #   signoff: Say what a person must confirm

# Commands that prepare each workspace.
${setup}

# unattended: true                          # grant what \`dwp run\` needs
# grant: [network_access]
# limits:
#   spend: 20 USD
#   time: 4 hours
# invariants:
#   - {id: builds, statement: The project still builds, check: npm run build}
# copy: [.env]                              # ignored files that a workspace needs
# outputs: [junit.xml]                      # files that checks rewrite
# protect: [.github/]                       # paths that no task may change
`;
}
