/* What every repository gets, whichever agents it uses. */
import { prettyJson } from "@dwp/wire";
import { schemaUrl } from "@dwp/wire/schema";
import { type Piece, withLines } from "./piece.ts";

const IGNORE_LINES = ".dwp/*\n!.dwp/config.json\n";
/** A plain `.dwp/` conforms too: the config is then local, by the person's choice. */
const IGNORES_PLANS = /^\/?\.dwp(\/\*{0,2})?[ \t\r]*$/m;

export const GITIGNORE: Piece = {
  path: ".gitignore",
  holds: "plans stay out of git",
  add: (text) => (IGNORES_PLANS.test(text) ? text : withLines(text, IGNORE_LINES)),
  remove: (text) => text.replace(/^\.dwp\/\*\r?\n!\.dwp\/config\.json(\r?\n|$)/m, ""),
};

const EMPTY_CONFIG = prettyJson({ schema: schemaUrl("dwp-config/v1"), addons: {} });

export const CONFIG: Piece = {
  path: ".dwp/config.json",
  holds: "settings",
  add: (text) => text || EMPTY_CONFIG,
  remove: (text) => (text === EMPTY_CONFIG ? "" : text),
};
