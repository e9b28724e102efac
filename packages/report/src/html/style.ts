/** A tone class sets `--ink`, for text and lines, and `--wash`, for the ground behind them. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f7f6f3; --card: #fff; --text: #1d2125; --dim: #626a73; --rule: #e2e0da; --edge: #a3a8ae;
  --good: #17703f; --bad: #b8292f; --warn: #8f5a00; --busy: #2558c4;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111417; --card: #191d21; --text: #e7e9eb; --dim: #98a1ab; --rule: #2b3137; --edge: #727c87;
    --good: #5fd08f; --bad: #ff8c8c; --warn: #ecb95a; --busy: #87b0ff;
  }
}
.good { --ink: var(--good) } .bad { --ink: var(--bad) } .warn { --ink: var(--warn) }
.busy { --ink: var(--busy) } .quiet { --ink: var(--dim) }
.good, .bad, .warn, .busy, .quiet { --wash: color-mix(in srgb, var(--ink) 12%, var(--card)) }

* { box-sizing: border-box; margin: 0 }
html { background: var(--page); border-top: 4px solid var(--text); -webkit-text-size-adjust: 100% }
body {
  max-width: 1000px; margin: auto; padding: 48px 24px; color: var(--text); overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
}
b { font-weight: 600 }
ul { padding-left: 18px }
li + li { margin-top: 4px }
code, pre, .plan { font: 13px/1.5 var(--mono) }
code { padding: 1px 5px; border-radius: 4px; background: color-mix(in srgb, var(--text) 6%, transparent); white-space: pre-wrap }
pre { padding: 12px; font-size: 12px; white-space: pre-wrap }
/* The reversed direction makes a log open scrolled to its end, where its result is. */
.log { display: flex; flex-direction: column-reverse; margin: 6px 0; max-height: 420px; overflow: auto; border-radius: 6px; background: var(--page) }
.id { display: inline-block }
.quote { white-space: pre-wrap }
dd { white-space: pre-line }
a { color: inherit; text-decoration: none }
p > a:hover { text-decoration: underline }
:focus-visible { outline: 2px solid var(--busy); outline-offset: 2px }
nav { display: flex; flex-wrap: wrap; gap: 0 18px; margin-top: 24px; padding: 6px 0; border-block: 1px solid var(--rule); font-size: 13px }
nav a { padding: 4px 0; color: var(--busy); text-decoration: none }
nav a:hover { text-decoration: underline }
summary { cursor: pointer }
summary::marker { color: var(--edge) }
.aside, .legend, footer, dt { color: var(--dim); font-size: 13px; font-weight: 400 }
.tag { padding: 1px 8px; border-radius: 10px; color: var(--ink); background: var(--wash); font-size: 12px; font-weight: 600; white-space: nowrap }
.legend { display: flex; flex-wrap: wrap; gap: 6px 10px; align-items: center; margin-top: 10px }
footer { margin-top: 48px; padding-top: 16px; border-top: 1px solid var(--rule) }

.plan { color: var(--dim) }
h1 { display: flex; gap: 14px; align-items: center; margin: 10px 0; font-size: 38px; line-height: 1.15; letter-spacing: -.02em }
h1 svg { flex: none; width: 1em }
h1 circle { fill: var(--ink) }
h1 path { fill: none; stroke: var(--page); stroke-width: 2.2; stroke-linecap: round; stroke-linejoin: round }
.goal { max-width: 42em; font-size: 20px; line-height: 1.4 }
.progress, .meter { display: block; width: 100%; height: 8px; border-radius: 4px; background: var(--rule) }
.progress { margin: 24px 0 10px }
.progress rect, .meter rect { fill: var(--ink) }
.progress .quiet { fill: none }
.meter { margin: 8px 0 4px }
.meter .reserved { opacity: .35 }
.figures { display: flex; flex-wrap: wrap; gap: 14px 40px; margin-top: 24px; color: var(--dim); font-size: 13px }
.figures b { display: block; color: var(--text); font-size: 22px; line-height: 1.25; font-variant-numeric: tabular-nums }

section { margin-top: 40px; scroll-margin-top: 16px }
h2 { margin-bottom: 10px; font-size: 18px; letter-spacing: -.01em }
figure, .rows { border: 1px solid var(--rule); border-radius: 10px; background: var(--card) }
figure { padding: 20px }
.notice { padding: 12px 18px; border-radius: 10px; background: var(--wash); font-size: 14px }
.notice b { color: var(--ink) }
.notice summary { padding: 3px 0 }
.notice details ul { margin: 0 0 6px 14px; list-style: none; padding: 0 }

.look { margin-bottom: 10px; padding: 12px 18px; border: 1px solid var(--rule); border-left: 4px solid var(--ink); border-radius: 10px; background: var(--card) }
.look .tag { margin-right: 4px }
.look > p + p { margin-top: 6px; font-size: 14px }
.look .quote, .task .quote { max-height: 24em; overflow: auto }

.rows > * { padding: 11px 18px }
.rows > * + * { border-top: 1px solid var(--rule) }
.rows > details > summary, .line { display: flex; gap: 10px; align-items: baseline; justify-content: space-between }
.rows > details > summary::-webkit-details-marker { display: none }
.rows > details > summary::after { content: "›"; color: var(--dim) }
.rows > details[open] > summary::after { rotate: 90deg }
.rows > details > :is(ul, .rows) { margin-top: 8px }
.criterion details, article details { font-size: 13px }
.steps { margin-top: 12px; font-size: 14px }
.steps article { margin-top: 6px }
.number { flex: none; min-width: 24px; color: var(--dim); font: 12px var(--mono) }
.title { flex: 1 }
.tags { display: flex; gap: 6px; align-items: baseline }
.tasks { margin-top: 16px }
.tasks .title { min-width: 0 }
.gist { display: block; overflow: hidden; color: var(--dim); font-size: 13px; text-overflow: ellipsis; white-space: nowrap }
[open] > summary .gist { display: none }
.counts { margin-right: 4px; font: 12px var(--mono); white-space: nowrap }
.counts > * { color: var(--ink) }
h3 { margin: 18px 0 6px; color: var(--dim); font-size: 11px; letter-spacing: .06em; text-transform: uppercase }
.proof, .task article + article { margin: 8px 0 }
.story { margin-top: 14px }
.story summary { color: var(--dim); font-size: 13px }
.story article { margin-top: 6px }
.quiet .result { color: var(--text) }
.task { margin: 4px 0 6px 34px; font-size: 14px; scroll-margin-top: 72px }
.criterion { margin-bottom: 10px; padding-left: 12px; border-left: 2px solid var(--ink); font-size: 14px }
.criterion > * + * { margin-top: 3px }
.result { color: var(--ink) }
article, dl { display: grid; gap: 2px 14px; align-items: baseline }
article { grid-template-columns: 150px minmax(0, 1fr) }
dl { grid-template-columns: 130px minmax(0, 1fr); margin-top: 6px; font-size: 14px }

.diff { margin: 6px 0 10px; overflow: hidden; border: 1px solid var(--rule); border-radius: 8px; font: 12px/20px var(--mono) }
.diff > * + *, .hunk, .diff p { border-top: 1px solid var(--rule) }
.diff summary, .diff .line { display: flex; gap: 8px; align-items: baseline; padding: 6px 12px; background: var(--page); outline-offset: -2px }
.diff summary::before { content: "›"; color: var(--dim) }
.diff [open] > summary::before { rotate: 90deg }
.diff .tag { font-size: 11px }
.diff p { padding: 8px 12px }
.hunk + .hunk { border-top: 6px double var(--rule) }
.block { content-visibility: auto; contain-intrinsic-size: auto 2000px }
[data-line] { position: relative; padding: 0 10px 0 9ch; text-indent: -1ch; white-space: pre-wrap; tab-size: 4 }
[data-line]::before { content: attr(data-line); position: absolute; left: 0; width: 6.5ch; color: var(--dim); text-align: right }
.add { --ink: var(--good) } .del { --ink: var(--bad) } .note { color: var(--dim) }
.add, .del { background: color-mix(in srgb, var(--ink) 11%, var(--card)) }
mark { border-radius: 2px; background: color-mix(in srgb, var(--ink) 28%, var(--card)); color: inherit }

.graph { display: block; max-width: 100%; margin: auto }
.edge { fill: none; stroke: var(--edge); stroke-width: 1.25 }
.stub { stroke-dasharray: 2 2 }
.graph rect { fill: var(--wash); stroke: color-mix(in srgb, var(--ink) 45%, var(--card)) }
.graph .waiting rect { fill: var(--card); stroke-dasharray: 3 2 }
.graph :is(.blocked, .in_progress, a:hover) rect { stroke: var(--ink); stroke-width: 2 }
figure text { fill: var(--ink, var(--dim)); font-size: 11px }
.face { display: flex; flex-direction: column; justify-content: center; height: 100%; padding: 0 11px; line-height: 1.3 }
.face > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.face b { color: var(--text); font-size: 13px }
.face small { color: var(--ink); font-size: 11px }
.cards .face b { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; white-space: normal }
.list .face { flex-direction: row; gap: 12px; align-items: center; justify-content: space-between }
.list .face small { flex: none; max-width: 35% }

.timeline { display: grid; grid-template-columns: fit-content(140px) minmax(0, 1fr); gap: 2px 20px }
.timeline > span { padding-top: 3px; color: var(--dim); font-size: 13px }
.timeline > svg { width: 100%; overflow: visible; background: linear-gradient(var(--rule), var(--rule)) 0 13px / 100% 1px no-repeat }
.timeline rect { fill: color-mix(in srgb, var(--ink) 26%, var(--card)); stroke: color-mix(in srgb, var(--ink) 55%, var(--card)) }
.timeline rect ~ text { fill: var(--text) }
.timeline circle { fill: var(--ink) }
.timeline > .ticks { margin-top: 6px; background-position: 0 0 }
.ticks line { stroke: var(--edge) }

.narrow { display: none }
@media (max-width: 700px) {
  body { padding: 28px 14px }
  h1 { gap: 10px; font-size: 26px }
  .goal { font-size: 17px }
  .figures b { font-size: 18px }
  .figures { display: grid; grid-template-columns: 1fr 1fr; gap: 12px }
  .wide { display: none }
  .narrow { display: block }
  figure { padding: 14px }
  .rows > *, .notice, .look { padding-inline: 14px }
  .line .tags { flex-direction: column; align-items: end; gap: 3px }
  .tasks .rows > details > summary { flex-wrap: wrap; row-gap: 4px }
  .tasks summary .tags { flex: 100%; flex-wrap: wrap; order: 1; padding-left: 34px }
  .task { margin-left: 0 }
  dd + dt { margin-top: 6px }
  article, dl, .timeline { grid-template-columns: minmax(0, 1fr); gap: 0 }
}
`;
