/* The demo's repository: a plan, its tests, and the script that stands in for an agent. */

const PLAN = `name: table of contents
goal: Make a table of contents from a Markdown page
unattended: true
protect: [test/, agents/]
tasks:
  - id: slug
    title: Turn a heading into a slug
    touches: [src/slug.js]
    check: node --test test/slug.test.js
  - id: headings
    title: Find a page's headings
    touches: [src/headings.js]
    check: node --test test/headings.test.js
    after: [slug]
    parallel: true
  - id: unique
    title: Keep slugs unique
    touches: [src/unique.js]
    check: node --test test/unique.test.js
    after: [slug]
    parallel: true
  - id: link
    title: Link to a heading
    touches: [src/link.js]
    check: node --test test/link.test.js
    after: [slug]
    parallel: true
  - id: toc
    title: Put the table together
    touches: [src/toc.js]
    check: node --test test/toc.test.js
    after: [headings, unique, link]
`;

export const WRONG_SLUG = `exports.slug = (text) => text.toLowerCase().replaceAll(" ", "-");\n`;
export const RIGHT_SLUG = `exports.slug = (text) => text.toLowerCase().match(/[a-z0-9]+/g).join("-");\n`;

/** By module: a call, and what it must give. */
const EXAMPLES = {
  slug: [`slug("Hello, World!")`, `"hello-world"`],
  headings: [String.raw`headings("# One\ntext\n## Two")`, `["One", "Two"]`],
  unique: [`unique(["a", "b", "a"])`, `["a", "b", "a-2"]`],
  link: [`link("One", "one-2")`, `"- [One](#one-2)"`],
  toc: [String.raw`toc("# Use it\n## Use it")`, String.raw`"- [Use it](#use-it)\n- [Use it](#use-it-2)"`],
};

const ANSWERS = {
  headings: "exports.headings = (page) => [...page.matchAll(/^#+ (.*)$/gm)].map((match) => match[1]);\n",
  unique: `exports.unique = (slugs) =>
  slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((other) => other === slug).length;
    return earlier === 0 ? slug : slug + "-" + (earlier + 1);
  });
`,
  link: `exports.link = (text, slug) => "- [" + text + "](#" + slug + ")";\n`,
  toc: String.raw`const { headings } = require("./headings.js");
const { link } = require("./link.js");
const { slug } = require("./slug.js");
const { unique } = require("./unique.js");

exports.toc = (page) => {
  const texts = headings(page);
  return unique(texts.map(slug)).map((anchor, at) => link(texts[at], anchor)).join("\n");
};
`,
};

const AGENT = `# A scripted agent: no model is involved. It copies its answer from agents/answers/.
set -e
cat > /dev/null
name=$(echo "$DWP_TASK" | cut -c3-)
mkdir -p src
echo "// unfinished" > "src/$name.js"

if dwp capacity | grep -q '^handoff'; then
  packet=$(printf '{"next": ["finish src/%s.js"], "from": {"pane": "%s"}}' "$name" "$DWP_PANE" |
    dwp handoff write --task "$DWP_TASK" --reason capacity_critical --json -)
  dwp message notify lead "handoff $(basename "$packet")"
  exit
fi

# One thing at a time, for the reader's sake: the lanes wait for the handoff, whichever task it falls to.
until ls "$DWP_PLAN/analysis_results/delegations" | grep -q '[.]2$'; do sleep 0.1; done

case $DWP_PANE in
T-link.*)
  until [ -e "$HOME/listening" ]; do sleep 0.1; done
  dwp message ask T-unique "How do you mark a repeated slug?"
  until dwp message inbox | grep -q '^reply'; do sleep 0.2; done ;;
T-unique.*)
  touch "$HOME/listening"
  until id=$(dwp message inbox | awk '/^ask / { print $2 }') && [ -n "$id" ]; do sleep 0.2; done
  dwp message reply "$id" "With -2, -3 and so on." ;;
T-toc.1)
  # A long job, which the change of lead interrupts.
  sleep 600 ;;
esac
cp "agents/answers/$name.js" src/
`;

const REVIEWER = `# A scripted reviewer: no model is involved. It only looks for unfinished files.
cat > /dev/null
if grep -rq unfinished src; then echo "REVIEW: critical: a file is unfinished"; else echo "REVIEW: clean"; fi
`;

export function projectFiles(): Record<string, string> {
  const tests = Object.entries(EXAMPLES).map(([name, [call, result]]) => [
    `test/${name}.test.js`,
    `const assert = require("node:assert");
const { test } = require("node:test");
const { ${name} } = require("../src/${name}.js");

test("${name}", () => assert.deepStrictEqual(${call}, ${result}));
`,
  ]);
  return {
    "package.json": '{ "private": true, "type": "commonjs" }\n',
    "plan.yaml": PLAN,
    "agents/scripted-agent.sh": AGENT,
    "agents/scripted-reviewer.sh": REVIEWER,
    ...Object.fromEntries(tests),
    ...Object.fromEntries(Object.entries(ANSWERS).map(([name, code]) => [`agents/answers/${name}.js`, code])),
  };
}
