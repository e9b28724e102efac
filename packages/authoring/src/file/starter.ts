import { type ProjectCommands, type Suggestion, suiteOf } from "../project/commands.ts";
import type { ExampleTask } from "../project/toolchain.ts";
import { PLAN_FILE } from "./schema.ts";

/** A valid plan file to edit, with the project's own commands. */
export function starterFor(project: ProjectCommands): string {
  const example = project.example ?? ((name: string) => plainExample(name, project.test[0]?.command));
  const [first, second] = [example("first"), example("second")];
  return `# A plan for dwp. Edit it, then run \`dwp new\` with this file's name.
schema: ${PLAN_FILE}
name: my first plan
goal: Say what is true when the plan is done

tasks:
  - id: first
    title: Say what to do
    touches: [${first.source}]  # what the task may change
    tests: [${first.test}]  # test files that it may write
    check: ${scalar(first.check)}  # it is done only when this passes

  # - id: second
  #   title: Build on the first task
  #   after: [first]
  #   touches: [${second.source}]
  #   tests: [${second.test}]
  #   parallel: true  # run it beside others
  #   checks:
  #     - run: ${scalar(second.check)}
  #       statement: Say what a pass shows
  #       control: discrimination  # must fail without the work
  #       timeout: 5m
  #   signoff: Say what a person must confirm

# Commands that prepare each workspace.
${field("setup", project.setup) ?? "# setup: [make deps]"}

# Commands that the merged work must still pass.
${field("suite", suiteOf(project)) ?? "# suite: [make test]"}

# unattended: true                          # grant what \`dwp run\` needs
# grant: [network_access]
# limits:
#   spend: 20 USD
#   time: 4 hours
# invariants:
#   - {id: builds, statement: The project still builds, check: make}
# copy: [.env]                              # ignored files that a workspace needs
# outputs: [junit.xml]                      # files that checks rewrite
# protect: [.github/]                       # paths that no task may change
`;
}

function plainExample(name: string, wholeSuite: string | undefined): ExampleTask {
  if (wholeSuite) return { source: "src/", test: "test/", check: wholeSuite };
  const test = `test/${name}.test.js`;
  return { source: `src/${name}.js`, test, check: `node --test ${test}` };
}

function field(name: string, suggestions: readonly Suggestion[]): string | undefined {
  const items = suggestions.map(({ command, source }) => `  - ${scalar(command)}  # suggested by ${source}`);
  return items.length === 0 ? undefined : [`${name}:`, ...items].join("\n");
}

/** A command may hold a path of the repository's, which YAML could read as something else. */
function scalar(command: string): string {
  return /^[\w ./=&'-]+(:\w+)*$/.test(command) ? command : JSON.stringify(command);
}
