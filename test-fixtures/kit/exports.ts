const EXPORT = /^export (?:(type )?\{([^}]*)\}|(?:async )?(const|function|class|type|interface) (\w+)|\*)/gm;

/** What the source of an entry point exports, with `type ` before the name of a type. */
export function exportedNames(source) {
  return Array.from(source.matchAll(EXPORT)).flatMap(([statement, allTypes = "", list, keyword, name]) => {
    if (name) return /type|interface/.test(keyword) ? `type ${name}` : name;
    if (list === undefined) throw new Error(`An entry point names what it exports, unlike: ${statement}`);
    return list.split(",").flatMap((one) => (one.trim() ? allTypes + one.trim().replace(/\w+ as /, "") : []));
  });
}
