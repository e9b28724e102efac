/** A file of its own, because the command's bundle has no `import()` and puts its loader's in this one's place. */
export const importModule = (url: string): Promise<{ readonly default?: unknown }> => import(url);
