import { basename } from "node:path";
import { simpleCommands } from "@dwp/wire/shell";
import { invocationOf } from "./invocation.ts";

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

/** Whether any part of a shell command is a tool that passes without a word. */
export function isSilentByDesign(command: string): boolean {
  return simpleCommands(command).some((words) => {
    const { program, args, isPackageScript, inlineShell } = invocationOf(words);
    const name = basename(program);
    // In `npm test --silent`, `test` names a script.
    if (name === "test" && isPackageScript) return false;
    if (inlineShell !== undefined) return isSilentByDesign(inlineShell);
    return SILENT_TOOLS.some((tool) => tool.test([name, ...args].join(" ")));
  });
}
