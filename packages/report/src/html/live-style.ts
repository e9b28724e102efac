/** What `dwp ui` adds to the report's style. */
export const LIVE_STYLE = `
.lanes { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 340px), 1fr)); gap: 12px }
.lanes + .notice { margin-top: 12px }
.lane { display: flex; flex-direction: column; gap: 2px; padding: 13px 16px; border: 1px solid var(--rule); border-radius: 10px; background: var(--card) }
.lane .aside { margin-bottom: auto }
.clock { color: var(--dim); font: 13px var(--mono) }
.pulse { flex: none; width: 8px; height: 8px; border-radius: 50%; background: var(--ink) }
.activity {
  display: flex; flex-direction: column; height: 112px; margin-top: 8px; padding: 8px 10px; overflow: hidden;
  border-radius: 6px; background: var(--page); color: var(--dim); font: 12px/16px var(--mono);
}
.activity > * { flex: none; overflow: hidden; text-overflow: ellipsis; white-space: pre }
.activity > :last-child { color: var(--text) }
.stopRun { margin-top: 10px; color: var(--dim); font-size: 13px }
.stopRun summary { width: fit-content }

form { margin-top: 10px }
textarea, button { border: 1px solid var(--edge); border-radius: 7px; background: var(--card); color: var(--text); font: inherit }
textarea { display: block; width: 100%; margin-bottom: 8px; padding: 8px 10px; resize: vertical }
.buttons { display: flex; flex-wrap: wrap; gap: 8px }
button { padding: 5px 14px; font-size: 14px; font-weight: 600; cursor: pointer }
button:hover { filter: contrast(.88) }
button.main { border-color: var(--busy); background: var(--busy); color: var(--card) }
button.grave { color: var(--bad) }
form[aria-busy] button { opacity: .5; cursor: progress }
output:not(:empty) { display: block; margin-top: 8px; color: var(--bad); font-size: 14px; white-space: pre-line }

.toasts { position: fixed; inset: auto 14px 18px; z-index: 2; display: grid; gap: 8px; justify-items: center; pointer-events: none }
.toasts > * { padding: 9px 16px; border: 1px solid var(--ink); border-radius: 10px; background: var(--wash); box-shadow: 0 6px 24px #0003 }
.toasts > :empty { display: none }
.offline .lanes { opacity: .5 }

@media (prefers-reduced-motion: no-preference) {
  body:not(.offline) .pulse { animation: pulse 1.8s ease-out infinite }
  @keyframes pulse { from { box-shadow: 0 0 0 0 var(--ink) } to { box-shadow: 0 0 0 7px transparent } }
}
@media (max-width: 700px) {
  /* A phone zooms in on a field with smaller text. */
  textarea { font-size: 16px }
  button { padding-block: 9px }
}
`;

export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><circle cx="12" cy="12" r="12" fill="#2558c4"/><path d="M7 12.5l3.5 3.5L17 9" fill="none" stroke="#fff" stroke-width="2.4"/></svg>`;
