import { FAINT, FONT, INK, MUTED } from '../draw/theme.ts';

export const STYLE = `
* { box-sizing: border-box; }
html { color-scheme: light; scroll-padding-top: 5rem; }
body {
  max-width: 54rem; margin: 0 auto; padding: 3.5rem 1.25rem 5rem; background: white; color: ${INK};
  font: 1rem/1.55 ${FONT}; overflow-wrap: anywhere;
}
h1 { margin: 0.6rem 0 1rem; font: 400 2rem/1.25 Charter, Georgia, "Liberation Serif", serif; }
h2 {
  margin: 3rem 0 0; padding-top: 0.7rem; border-top: 1px solid ${FAINT};
  color: ${MUTED}; font-size: 0.78rem; font-weight: 600; letter-spacing: 0.08em; text-transform: uppercase;
}
main > section:first-child > h2 { display: none; }
h3 { margin: 0 0 0.5rem; font: 400 1.3rem/1.3 Charter, Georgia, "Liberation Serif", serif; }
p { max-width: 44rem; margin: 0.6rem 0; }
.scope, figcaption, .note { color: ${MUTED}; font-size: 0.85rem; }
figure { margin: 1.5rem 0 2.5rem; }
figcaption { max-width: 44rem; margin-top: 0.4rem; }
.drawing > div { display: flex; gap: 20px; align-items: start; margin-bottom: 10px; }
.drawing svg { --plot-background: white; flex: none; }
.drawing svg:hover { z-index: 1; }
.drawing text { white-space: pre; }
#controls {
  position: sticky; top: 0; z-index: 2; max-height: 30vh; overflow-y: auto; margin-top: 1.75rem;
  padding: 0.6rem 0; border-bottom: 1px solid ${FAINT}; background: white;
}
#controls:empty { display: none; }
#controls, .scales { display: flex; flex-wrap: wrap; gap: 0.3rem 1.1rem; align-items: center; font-size: 0.85rem; }
.scales { margin-top: 0.8rem; }
label { display: inline-flex; gap: 0.35rem; align-items: center; max-width: 100%; cursor: pointer; }
input { flex: none; margin: 0; width: 1rem; height: 1rem; accent-color: ${MUTED}; }
select, button, a { color: inherit; font: inherit; }
select { max-width: 12rem; padding: 0.15rem; border: 1px solid ${FAINT}; border-radius: 4px; background: white; }
button { padding: 0; border: 0; background: none; text-decoration: underline; cursor: pointer; }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 0 0.3rem 1rem; border-bottom: 1px solid #eceff1; text-align: right; overflow-wrap: normal; }
th { border-color: ${FAINT}; color: ${MUTED}; font-weight: 400; vertical-align: bottom; }
td { white-space: nowrap; }
th:first-child, td:first-child { width: 1%; padding-left: 0; }
.text { min-width: 4.5rem; text-align: left; white-space: normal; overflow-wrap: anywhere; }
.text:has(+ .text), .text + .text { min-width: 9rem; }
.leading { font-weight: 600; }
pre { max-height: 32rem; margin: 0; padding: 0.8rem 1rem; overflow: auto; border-radius: 4px; background: #f4f6f7; }
pre { white-space: pre-wrap; }
pre, code { font: 0.82rem/1.5 ui-monospace, Menlo, Consolas, monospace; }
@media (max-width: 40rem) {
  body { padding: 1.75rem 1rem 3rem; }
  h1 { font-size: 1.55rem; }
  #controls { position: static; max-height: none; }
  th, td { padding-left: 0.5rem; }
  .text:has(+ .text), .text + .text { min-width: 5rem; }
  table { font-size: 0.75rem; }
}
@media print {
  #controls, .scales, button { display: none; }
  figure { break-inside: avoid; }
  .drawing svg { flex: initial; min-width: 0; height: auto; }
  pre { max-height: none; }
}
`;
