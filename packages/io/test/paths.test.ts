import fc from "fast-check";
import { expect, test } from "vitest";
import { pathMatcher, surfacesOverlap } from "../src/index.ts";

test.each([
  ["src", "src/a/b.ts", "src2/a.ts"],
  ["./src/", "src/a.ts", "lib/src/a.ts"],
  ["src", "./src/a.ts", "src/../a.ts"],
  [".", ".env", "../a"],
  ["src/**", "src/.env", "lib/a"],
  ["*.md", "a.md", "docs/a.md"],
  ["packages/*/src", "packages/a/src/b.ts", "packages/a/test/b.ts"],
  ["{src,lib}/*.ts", "lib/a.ts", "test/a.ts"],
  ["app/[id]/page.tsx", "app/[id]/page.tsx", "app/x/page.tsx"],
  ["app/(shop)/**", "app/(shop)/page.tsx", "app/shop/page.tsx"],
  ["app/[...slug]/*.tsx", "app/[...slug]/page.tsx", "app/other/page.tsx"],
  ["app/[[...a-z]]/**", "app/[[...a-z]]/page.tsx", "app/other/page.tsx"],
  ["[ab]/*", "a/x", "c/x"],
  ["!a*", "!ab", "b"],
])("%s matches %s and not %s", (pattern, inside, outside) => {
  expect([inside, outside].map(pathMatcher([pattern]))).toEqual([true, false]);
});

test.each([
  ["src", "src/a.ts", true],
  [".", "docs/", true],
  ["src/*.ts", "src/a*", true],
  ["**/*.ts", "docs", true],
  ["{a/b,c}/d", "c/d", true],
  ["src/a", "src/ab", false],
  ["src/**", "test/**", false],
  ["src/*.ts", "src/*.css", false],
  ["packages/*/src", "packages/a/test", false],
])("%s and %s overlap: %s", (a, b, overlap) => {
  expect([surfacesOverlap([a], [b]), surfacesOverlap([b], [a])]).toEqual([overlap, overlap]);
});

test("two patterns that match one path always overlap", () => {
  const pathOf = (...names: string[]) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
  const pattern = pathOf("a", "ab", "*", "**", "a*", "*b", "?", "{a,b}", "[ab]", "{a/b,ab}", "!(a)");
  fc.assert(
    fc.property(
      pattern,
      pattern,
      pathOf("a", "b", "ab"),
      (a, b, path) => !(pathMatcher([a])(path) && pathMatcher([b])(path)) || surfacesOverlap([a], [b]),
    ),
    { numRuns: 2000 },
  );
});
