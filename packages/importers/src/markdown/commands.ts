/* The commands in a task's text that can serve as its checks. None is run here: approval shows each. */
import { simpleCommands } from "@dwp/wire/shell";
import type { Code } from "mdast";
import { descendantsOf, MarkdownDocument } from "./document.ts";

const CHECKERS =
  /^(pytest|tox|nox|vitest|jest|mocha|ava|bats|tsc|eslint|oxlint|mypy|pyright|flake8|pylint|rspec|rubocop|phpunit|phpstan|ctest|shellcheck|golangci-lint)$/;
/** Programs that check something only when a later word says so. */
const RUNNERS =
  /^(npm|pnpm|yarn|bun|npx|bunx|deno|node|cargo|go|dotnet|make|just|mvn|gradle|python3?|uv|poetry|ruff|biome|bundle|rake|mix|swift|flutter|dart|composer|playwright|bash|sh|\.\/.+)$/;
const CHECKING_WORD =
  /^(--)?(test|unittest|check|lint|type-?check|build|clippy|vet|verify|validate|analyze)(s|[:_-].+|\.sh)?$/;
const NEVER_A_CHECK = /^(install|add|init|new|create|publish|deploy|commit|push|checkout|watch)$/;
const CHANGES_OR_WAITS = /^--(watch|fix|write)$/;
const PLACEHOLDER = /<[\w -]+>|\{\{?[A-Z_a-z ]+\}\}?(?<!\$\{\w+\})|(?<![./])\.\.\.|…|\[[A-Z_ ]+\]/;
/** The few commands that are safe to pick out of a sentence without backticks. */
const IN_PROSE =
  /(?<![\w`/-])(?:cargo (?:test|check|clippy|build)|go (?:test|vet|build) \.\/\.\.\.|dotnet (?:test|build)|(?:npm|pnpm|yarn) (?:test|run (?:test|lint|build|typecheck)))(?=[,;)]|\.?\s*$|\. | pass| succeed| and )/gm;
const EXPECTS_FAILURE =
  /\b[Ee]xpected:?\W+(FAIL|fail)|\b([Vv]erify|[Cc]onfirm|[Ee]nsure|must|should)\b[^.\n]{0,30}\b(they|it|tests?) (FAIL|fail)s?\b(?! (with|when|if|on|for)\b)|\b([Aa]dd|[Ww]rite)( an?| the)? failing\b|\bRED\b/;
/** It would test another checkout than the one with the work. */
const LEAVES_THE_CHECKOUT = /\bcd +["']?[/~]/;
const SHELL_LANGUAGE = /^(bash|sh|shell|zsh|console)?$/;
const NEEDS_ONE_SHELL = /^(cd|export|source|\.|set|if|for|while|case|\w+=\S*$)(\s|$)|<<|[\\|&({]$/;

/** From any text: what is recognisably a test, lint, type or build command, and is not meant to fail. */
export function checksNamedIn(text: string): string[] {
  const document = new MarkdownDocument({ name: "", text });
  const found = Array.from(descendantsOf(document.blocks)).flatMap((node) => {
    if (node.type === "code") return isShell(node) && node.lang ? commandsOf(node).filter(isCheck) : [];
    if (node.type !== "paragraph" || wantsFailure(document.sourceOf(node))) return [];
    return Array.from(descendantsOf(node.children)).flatMap((part) => {
      if (part.type === "inlineCode") return isCheck(part.value) ? [part.value] : [];
      return part.type === "text" ? (part.value.match(IN_PROSE) ?? []) : [];
    });
  });
  return [...new Set(found)];
}

/** From a section that says how a task is validated: its shell blocks as they stand, else what it names. */
export function checksDeclaredIn(text: string): string[] {
  const nodes = Array.from(descendantsOf(new MarkdownDocument({ name: "", text }).blocks));
  const declared = nodes.flatMap((node) => (node.type === "code" && isShell(node) ? commandsOf(node) : []));
  const usable = declared.filter((command) => command !== "true" && isUsable(command));
  return usable.length > 0 ? [...new Set(usable)] : checksNamedIn(text);
}

export function wantsFailure(text: string): boolean {
  return EXPECTS_FAILURE.test(text);
}

/** Whether it starts as a command does, so that its arguments are not taken for files to change. */
export function isCommand(code: string): boolean {
  const [program = "", next] = code.split(/\s+/);
  return (
    next !== undefined && (CHECKERS.test(program) || RUNNERS.test(program) || /^(cd|git)$/.test(program))
  );
}

function isCheck(command: string): boolean {
  const steps = simpleCommands(command.replace(/^set -e\n/, ""))
    .map((words) => words.slice(words.findIndex((word) => !/^\w+=/.test(word))))
    .filter(([program]) => program !== "cd");
  // A tool's bare name in backticks is more often its name than a command.
  const isBareName = /^\S+$/.test(command) && command !== "pytest" && !command.startsWith("./");
  return steps.length > 0 && steps.every(isCheckingStep) && !isBareName && isUsable(command);
}

function isUsable(command: string): boolean {
  return !PLACEHOLDER.test(command) && !LEAVES_THE_CHECKOUT.test(command);
}

function isCheckingStep([program = "", ...words]: readonly string[]): boolean {
  if (program === "git") return words.includes("--check");
  const verbs = RUNNERS.test(program) ? words.slice(0, 2) : [];
  if (verbs.some((word) => NEVER_A_CHECK.test(word)) || words.some((word) => CHANGES_OR_WAITS.test(word)))
    return false;
  const checks = (word: string): boolean =>
    CHECKERS.test(word) || CHECKING_WORD.test(word.replace(/.*\//, ""));
  return CHECKERS.test(program) || (RUNNERS.test(program) && [program, ...words].some(checks));
}

function isShell({ lang }: Code): boolean {
  return SHELL_LANGUAGE.test(lang ?? "");
}

/** One command a line, unless the lines depend on each other. With `$` prompts, the other lines are output. */
function commandsOf({ value }: Code): string[] {
  const all = value.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  const prompted = all.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2));
  const lines = prompted.length > 0 ? prompted : all;
  const isScript = lines.length > 1 && lines.some((line) => NEEDS_ONE_SHELL.test(line.trim()));
  return isScript ? [["set -e", ...lines].join("\n")] : lines.map((line) => line.trim());
}
