import { basename } from "node:path";
import { simpleCommands } from "@dwp/wire/shell";

/** Tools that say nothing when all is well. Each pattern is matched from the program's name on. */
const SILENT_TOOLS = [
  /^(test|\[|\[\[|cmp|diff|grep|egrep|rg) ./,
  /^(tsc|tsgo|vue-tsc|eslint|stylelint|standard|xo|markdownlint|shellcheck|actionlint|hadolint|yamllint)( |$)/,
  /^(flake8|pyflakes|pycodestyle|py_compile|compileall|isort|staticcheck|golangci-lint)( |$)/,
  /^(cc|gcc|g\+\+|clang|clang\+\+|rustc|javac) ./,
  /^go (vet|build)( |$)/,
  /^git (diff|diff-index|grep|check-ignore|merge-base|cat-file) ./,
  /^(node|cargo|rustfmt|gofmt|shfmt|terraform|ruff|black) (.* )?(--?check|-c)( |$)/,
  /^(cargo (check|clippy|build)|ruff check)( |$)/,
  /^((ba|da|z)?sh -n|xmllint|jq (-e|empty)|sha256sum|shasum) ./,
];

/** What may stand before a program's name: shell keywords, variables, launchers and their flags. */
const LEAD_IN =
  /^([!{]|if|then|do|\w+=.*|-.*|\d+[smh]?|env|time|timeout|xargs|exec|run|npx|npm|pnpm|yarn|bunx?|uvx?|poetry|python[\d.]*)$/s;

/** Whether any part of a shell command is a tool that passes without a word. */
export function isSilentByDesign(command: string): boolean {
  return simpleCommands(command).some((words) => {
    const start = words.findIndex((word) => !LEAD_IN.test(word));
    if (start < 0) return false;
    const [program = "", ...args] = words.slice(start);
    const name = basename(program);
    // In `npm test --silent`, `test` names a script.
    if (name === "test" && words.slice(0, start).some((word) => /^(p?npm|yarn|bun)$/.test(word)))
      return false;
    if (/^(ba|da|z)?sh$/.test(name) && /^-\w*c$/.test(args[0] ?? "")) return isSilentByDesign(args[1] ?? "");
    return SILENT_TOOLS.some((tool) => tool.test([name, ...args].join(" ")));
  });
}
