import { figure } from "./print.mjs";

/** @import { CaseResult, Report } from "./types.mjs" */

const PANEL = { width: 470, labels: 192, bars: 195, title: 34, row: 26, gap: 22 };
const MARGIN = 20;
const HEADER = 62;
/** It paints its own background, so it is legible even where the page and the system disagree on the theme. */
const STYLE = `text{font:13px system-ui,-apple-system,"Segoe UI",sans-serif;fill:#1f2328}
.title{font-weight:600;font-size:14px}.quiet{fill:#59636e}.page{fill:#fff}.own{fill:#0969da}.peer{fill:#8c959f}
@media (prefers-color-scheme:dark){text{fill:#f0f6fc}.quiet{fill:#9198a1}.page{fill:#0d1117}.own{fill:#4493f8}.peer{fill:#656c76}}`;

/** @type {(x: number, y: number, words: string, attributes?: string) => string} */
function text(x, y, words, attributes = "") {
  const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x.toFixed(0)}" y="${y}"${attributes && ` ${attributes}`}>${escaped}</text>`;
}

/** @type {(result: CaseResult, left: number, top: number) => string[]} */
function panel({ title, rows }, left, top) {
  const longestMs = Math.max(...rows.map(({ paused }) => paused?.medianMs ?? 0));
  const x = left + PANEL.labels;
  const bars = rows.flatMap(({ label, isPeer, paused }, place) => {
    const y = top + PANEL.title + place * PANEL.row;
    const name = text(x - 8, y + 13, label, 'text-anchor="end"');
    if (paused === undefined) return [name, text(x, y + 13, "failed", 'class="quiet"')];
    const width = Math.max(1, (paused.medianMs / longestMs) * PANEL.bars);
    return [
      name,
      `<rect class="${isPeer ? "peer" : "own"}" x="${x}" y="${y}" width="${width.toFixed(1)}" height="17" rx="2"/>`,
      text(x + width + 6, y + 13, `${figure(paused.medianMs)} ms`),
    ];
  });
  return [text(left, top + 18, title, 'class="title"'), ...bars];
}

/**
 * An SVG of the cases that have a target against a peer, each on a scale of its own.
 *
 * @param {Report} report
 */
export function drawChart({ cases, machine }) {
  const shown = cases.filter(({ rows, targets }) => targets.length > 0 && rows.some(({ isPeer }) => isPeer));
  const panelHeight = PANEL.title + Math.max(...shown.map(({ rows }) => rows.length)) * PANEL.row + PANEL.gap;
  const width = 2 * (PANEL.width + MARGIN);
  const height = HEADER + Math.ceil(shown.length / 2) * panelHeight;
  const setting = `Each panel has its own scale. No peer checks types. Node ${machine.node}, ${machine.cores} cores.`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" role="img">`,
    "<title>Median time of a run in Typecall and its peers</title>",
    `<style>${STYLE}</style>`,
    `<rect class="page" width="${width}" height="${height}" rx="6"/>`,
    text(MARGIN, 28, "Median time of a run, with pauses between runs (shorter is better)", 'class="title"'),
    text(MARGIN, 47, setting, 'class="quiet"'),
    ...shown.flatMap((result, place) =>
      panel(result, MARGIN + (place % 2) * PANEL.width, HEADER + Math.floor(place / 2) * panelHeight),
    ),
    "</svg>\n",
  ].join("\n");
}
