/** A program that runs the command that follows its own flags. */
export interface Wrapper {
  /** Its flags whose value is the next word. */
  readonly valueFlags?: RegExp;
  /** Its flags whose value is a script. */
  readonly scriptFlags?: RegExp;
  /** Its verbs that run a command, such as `exec` in `pnpm exec tsc`. */
  readonly verbs?: RegExp;
  /** How many words of its own stand before the command, such as the 60 in `timeout 60 tsc`. */
  readonly operands?: number;
  /** It joins the remaining words, and gives them to a shell. */
  readonly joinsWords?: true;
}

const PACKAGE_RUNNER: Wrapper = {
  valueFlags: /^(-[pCFw]|--(package|dir|cwd|prefix|filter|workspace|registry))$/,
  scriptFlags: /^(-c|--call)$/,
  verbs: /^(exec|dlx|x|run)$/,
};

/** By the program's name. */
export const WRAPPERS: ReadonlyMap<string, Wrapper> = new Map<string, Wrapper>([
  ["builtin", {}],
  ["bun", PACKAGE_RUNNER],
  ["bunx", PACKAGE_RUNNER],
  ["busybox", {}],
  ["caffeinate", { valueFlags: /^-[tw]$/ }],
  ["command", {}],
  ["corepack", {}],
  ["doas", { valueFlags: /^-[uC]$/ }],
  ["env", { valueFlags: /^(-[uCP]|--(unset|chdir))$/, scriptFlags: /^(-S|--split-string)$/ }],
  ["eval", { joinsWords: true }],
  ["exec", { valueFlags: /^-a$/ }],
  ["flock", { valueFlags: /^(-[wE]|--(wait|timeout))$/, scriptFlags: /^(-c|--command)$/, operands: 1 }],
  ["function", { operands: 1 }],
  ["gtimeout", { valueFlags: /^(-[sk]|--(signal|kill-after))$/, operands: 1 }],
  ["ionice", { valueFlags: /^(-[cn]|--class(data)?)$/ }],
  ["nice", { valueFlags: /^(-n|--adjustment)$/ }],
  ["node", { valueFlags: /^(-[rC]|--(require|import|conditions|env-file))$/ }],
  ["nohup", {}],
  ["npm", PACKAGE_RUNNER],
  ["npx", PACKAGE_RUNNER],
  ["pnpm", PACKAGE_RUNNER],
  ["pnpx", PACKAGE_RUNNER],
  ["script", { scriptFlags: /^(-[a-z]*c|--command)$/, operands: 1 }],
  ["setsid", {}],
  ["stdbuf", { valueFlags: /^-[ioe]$/ }],
  ["su", { valueFlags: /^-[sg]$/, scriptFlags: /^(-l?c|--command)$/, operands: 1 }],
  ["sudo", { valueFlags: /^(-[A-Za-z]*[ugCDpRT]|--(user|group|chdir))$/ }],
  ["taskset", { operands: 1 }],
  ["time", { valueFlags: /^(-[fo]|--(format|output))$/ }],
  ["timeout", { valueFlags: /^(-[sk]|--(signal|kill-after))$/, operands: 1 }],
  ["unbuffer", {}],
  ["watch", { valueFlags: /^(-n|--interval)$/, joinsWords: true }],
  ["xargs", { valueFlags: /^(-[adEILnPs]|--(arg-file|delimiter|max-args|max-procs))$/ }],
  ["yarn", PACKAGE_RUNNER],
]);
