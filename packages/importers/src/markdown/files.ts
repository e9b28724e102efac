/* The files that a task's text names. */
import { isCommand } from "./commands.ts";
import { descendantsOf, MarkdownDocument } from "./document.ts";

/** A name with no folder needs one of these to count as a file: `config.port` and `Spectre.Console` are not. */
const KNOWN_FILE =
  /^(.+\.([cm]?[jt]sx?|py|rs|go|rb|java|kt|swift|cs|csproj|sln|c|h|cc|cpp|hpp|php|exs?|dart|vue|svelte|sh|sql|html|s?css|mdx?|json|ya?ml|toml|xml|ini|cfg|txt|csv|proto|feature|tf|lock|mod)|Makefile|Dockerfile|\.[a-z]+(ignore|rc))$/;
const PRODUCT_NAME = /^(node|next|nuxt|vue|react|express|three|d3|chart|nest|alpine|ember)\.js$/i;
const PATH = /^[\p{L}\p{N}_.*[(][\p{L}\p{N}_.*@+/[\]()-]*$/u;
const FILE_OR_FOLDER = /\/$|\/\*+$|[^/.]\.[a-z][a-z0-9]{0,7}$|\/(Makefile|Dockerfile|\.[a-z]+)$/;
const HOST_OR_OUTSIDE = /^\.\.\/|^[\w.-]+\.(com|org|io|dev|net)\//;

export function filesNamedIn(text: string): string[] {
  const document = new MarkdownDocument({ name: "", text });
  const words = Array.from(descendantsOf(document.blocks))
    .filter(({ type }) => type === "paragraph" || type === "heading")
    .flatMap((node) => wordsOf(document.sourceOf(node)));
  return [...new Set(words.map(pathOf).filter(isFile))];
}

function wordsOf(source: string): string[] {
  return source
    .replace(/`([^`]*)`/g, (_, code: string) => (isCommand(code) ? " " : ` ${code} `))
    .replace(/\[([^\]]*)\]\(([^)]*)\)/g, " $1 $2 ")
    .split(/[\s,;"'“”‘’—]+/);
}

/** Without the punctuation around it, and without a line number or a test's name after it. */
function pathOf(word: string): string {
  return word
    .replace(/^\*\*(?!\/)|^\((?![^/]*\)\/)/, "")
    .replace(/(?:[.:!?)]|(?<!\/)\*\*)+$/, "")
    .replace(/(?::\d[\d:-]*|::.*|#.*)$/, "")
    .replace(/(?<=\w)\\(?=\w)/g, "/")
    .replace(/^\.\//, "");
}

function isFile(path: string): boolean {
  if (!PATH.test(path) || HOST_OR_OUTSIDE.test(path) || PRODUCT_NAME.test(path)) return false;
  return path.includes("/") ? FILE_OR_FOLDER.test(path) : KNOWN_FILE.test(path) && !path.includes("*");
}
