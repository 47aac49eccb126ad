// Rewrites the tables and the chart of docs/performance.md from a file that `pnpm bench --json` wrote.
import { readFileSync } from "node:fs";
import { writePage } from "./harness/page.mjs";

const [file] = process.argv.slice(2);
const report = file === undefined ? undefined : JSON.parse(readFileSync(file, "utf8"));
if (report?.version === 2) writePage(report);
else {
  console.error("Usage: node bench/draw.mjs FILE, with a file from pnpm bench --json FILE");
  process.exitCode = 2;
}
