/** @import { CaseResult, Timing } from "./types.mjs" */

/**
 * Milliseconds to three digits, or more for a whole number.
 *
 * @param {number} ms
 */
export const figure = (ms) => ms.toFixed(ms < 10 ? 2 : ms < 100 ? 1 : 0);

/** @param {Timing | undefined} timing */
export const cell = (timing) => (timing ? `${figure(timing.medianMs)} (${figure(timing.p95Ms)})` : "");

/**
 * One case's result, for a terminal.
 *
 * @param {CaseResult} result
 */
export function printCase({ title, note, rounds, rows, targets }) {
  const width = Math.max(20, ...rows.map(({ label }) => label.length));
  /** @type {(...cells: string[]) => string} */
  const line = (label = "", paused = "", backToBack = "") =>
    `  ${label.padEnd(width)}  ${paused.padStart(16)}  ${backToBack.padStart(16)}`.trimEnd();
  return [
    `${title}, ${rounds} rounds${note === undefined ? "" : `. ${note}`}`,
    line("ms: median (p95)", "with pauses", rows.some((row) => row.backToBack) ? "back to back" : ""),
    ...rows.map(({ label, paused, backToBack, failure }) =>
      failure === undefined ? line(label, cell(paused), cell(backToBack)) : line(label, `failed: ${failure}`),
    ),
    ...targets.map(({ of, versus, fastest, ratio, backToBackRatio, atMost, verdict }) => {
      if (ratio === undefined) return `  NOT JUDGED: ${of} / ${versus.join(", ")}, since a row has no figure`;
      const also = backToBackRatio === undefined ? "" : `; back to back ${backToBackRatio.toFixed(2)}`;
      return `  ${verdict.toUpperCase()}: ${of} / ${fastest} = ${ratio.toFixed(2)} (at most ${atMost}${also})`;
    }),
  ].join("\n");
}
