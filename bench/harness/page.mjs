import { readFileSync, writeFileSync } from "node:fs";
import { drawChart } from "./chart.mjs";
import { cell } from "./print.mjs";

/** @import { CaseResult, Report } from "./types.mjs" */

const DOCS = new URL("../../docs/", import.meta.url);

/** @type {(head: string[], rows: string[][]) => string} */
function table(head, rows) {
  const widths = head.map((title, column) =>
    Math.max(3, title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  /** @param {string[]} cells */
  const line = (cells) =>
    `| ${widths.map((width, column) => (cells[column] ?? "").padEnd(width)).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

/** @param {Report} report */
function targetsOf({ cases, machine, peers }) {
  const rows = cases.flatMap(({ title, targets }) =>
    targets.map(({ of, versus, fastest, ratio, backToBackRatio, atMost, verdict }) => [
      title,
      `${of} / ${fastest ?? versus.join(", ")}`,
      String(atMost),
      ratio?.toFixed(2) ?? "",
      verdict === "met" ? verdict : `**${verdict}**`,
      backToBackRatio?.toFixed(2) ?? "",
    ]),
  );
  const versions = Object.entries(peers).map(([name, version]) => `\`${name}\` ${version}`);
  return [
    table(["Case", "Ratio of medians", "At most", "With pauses", "Target", "Back to back"], rows),
    `Measured on Node ${machine.node} and ${machine.cores} cores of ${machine.cpu}, at a load average of ${machine.load.toFixed(1)} when it began, with ${versions.join(", ")}.`,
  ].join("\n\n");
}

/** @param {CaseResult} result */
function timesOf({ title, note, rounds, warmup, pauseMs, rows }) {
  const paces = ["With pauses", ...(rows.some((row) => row.backToBack) ? ["Back to back"] : [])];
  const cells = rows.map(({ label, paused, backToBack, failure }) =>
    failure === undefined
      ? [label, cell(paused), cell(backToBack)]
      : [label, `Failed: ${failure.replaceAll("|", "/")}`],
  );
  const method = `${rounds} rounds after ${warmup} to warm up, with pauses of ${pauseMs} ms.`;
  return [
    `### ${title}`,
    table(["ms: median (p95)", ...paces], cells),
    `${method} ${note ?? ""}`.trim(),
  ].join("\n\n");
}

/**
 * Rewrites the marked parts of docs/performance.md, and its chart.
 *
 * @param {Report} report
 */
export function writePage(report) {
  const file = new URL("performance.md", DOCS);
  let page = readFileSync(file, "utf8");
  const parts = { targets: targetsOf(report), times: report.cases.map(timesOf).join("\n\n") };
  for (const [name, text] of Object.entries(parts)) {
    const [begin, end] = [`<!-- pnpm bench --write: ${name} -->`, `<!-- end of ${name} -->`];
    if (!page.includes(begin) || !page.includes(end))
      throw new Error(`docs/performance.md needs the lines ${begin} and ${end}.`);
    page = `${page.slice(0, page.indexOf(begin))}${begin}\n\n${text}\n\n${page.slice(page.indexOf(end))}`;
  }
  writeFileSync(file, page);
  writeFileSync(new URL("performance.svg", DOCS), drawChart(report));
}
