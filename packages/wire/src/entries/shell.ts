// Reading and quoting shell commands.
export { commandsRunBy, commandsTypedIn } from "../shell/commands.ts";
export { shellTokens, shellWord, simpleCommands } from "../shell/words.ts";
