import type { Project } from "./project.ts";

const manifest = (name: string, more: object = {}) =>
  `${JSON.stringify({ name, version: "1.0.0", type: "module", ...more }, null, 2)}\n`;
const member = (name: string, more: object = {}) =>
  manifest(`@shop/${name}`, { exports: "./index.js", scripts: { test: "node --test" }, ...more });
const testOf = (name: string, call: string, expected: string) => `import assert from "node:assert/strict";
import test from "node:test";
import * as it from "./index.js";

test("${name}", () => assert.equal(it.${call}, ${expected}));
`;
const usesMoney = { dependencies: { "@shop/money": "workspace:*" } };

/** Two tasks at once each add a dependency, and neither names the lockfile at the root. */
export const pnpm: Project = {
  needs: ["pnpm"],
  files: {
    ".gitignore": "node_modules\n",
    "package.json": manifest("shop", { private: true, scripts: { test: "pnpm -r test" } }),
    "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
    "packages/money/package.json": member("money"),
    "packages/money/index.js": 'export const price = (cents) => "$" + (cents / 100).toFixed(2);\n',
    "packages/money/price.test.js": testOf("price", "price(150)", '"$1.50"'),
    "packages/cart/package.json": member("cart"),
    "packages/cart/index.js": "export const count = (items) => items.length;\n",
    "packages/cart/count.test.js": testOf("count", "count([1])", "1"),
    "packages/invoice/package.json": member("invoice"),
    "packages/invoice/index.js": 'export const heading = () => "Invoice";\n',
    "packages/invoice/heading.test.js": testOf("heading", "heading()", '"Invoice"'),
  },
  prepare: "pnpm install",
  tasks: `
  - id: total
    title: Show the cart's total
    touches: [packages/cart/index.js, packages/cart/package.json]
    tests: [packages/cart/total.test.js]
    check: pnpm --filter @shop/cart exec node --test total.test.js
    control: discrimination
    parallel: true
  - id: line
    title: Print an invoice's line
    touches: [packages/invoice/]
    check: pnpm --filter @shop/invoice test
    parallel: true
`,
  work: {
    total: {
      files: {
        "packages/cart/package.json": member("cart", usesMoney),
        "packages/cart/index.js": `import { price } from "@shop/money";

export const count = (items) => items.length;
export const total = (items) => price(items.reduce((sum, cents) => sum + cents, 0));
`,
        "packages/cart/total.test.js": testOf("total", "total([100, 25])", '"$1.25"'),
      },
      runs: "pnpm install --no-frozen-lockfile && pnpm --filter @shop/cart test",
    },
    line: {
      files: {
        "packages/invoice/package.json": member("invoice", usesMoney),
        "packages/invoice/index.js": `import { price } from "@shop/money";

export const heading = () => "Invoice";
export const line = (name, cents) => name + " " + price(cents);
`,
        "packages/invoice/line.test.js": testOf("line", 'line("Tea", 300)', '"Tea $3.00"'),
      },
      runs: "pnpm install --no-frozen-lockfile && NODE_V8_COVERAGE=$PWD/coverage pnpm test",
    },
  },
  alsoChanged: ["pnpm-lock.yaml"],
};
