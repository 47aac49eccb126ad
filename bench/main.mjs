// Measures the cases in cases/ and judges their targets. See README.md.
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { writePage } from "./harness/page.mjs";
import { printCase } from "./harness/print.mjs";

/** @import { CaseResult, Report } from "./harness/types.mjs" */

/** @type {(message: string) => never} */
function refuse(message) {
  console.error(`${message}\nUsage: pnpm bench [CASE...] [--node FILE] [--rounds N] [--json FILE] [--write]`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        node: { type: "string" },
        rounds: { type: "string" },
        json: { type: "string" },
        write: { type: "boolean" },
      },
    });
  } catch (error) {
    return refuse(error instanceof Error ? error.message : String(error));
  }
}

/** The names of the cases, in the order of the report. */
async function listCases() {
  const folder = new URL("cases/", import.meta.url);
  const files = readdirSync(folder).filter((file) => file.endsWith(".mjs"));
  const cases = await Promise.all(
    files.map(async (file) => ({
      name: file.slice(0, -".mjs".length),
      order: Number((await import(new URL(file, folder).href)).default.order),
    })),
  );
  return cases.sort((a, b) => a.order - b.order).map(({ name }) => name);
}

const { values, positionals } = readArguments();
if (values.rounds !== undefined && !/^[1-9]\d*$/.test(values.rounds))
  refuse("--rounds takes a whole number from 1.");
if (values.write && positionals.length > 0) refuse("--write replaces every figure, so it takes no CASE.");
const names = await listCases();
const unknown = positionals.find((name) => !names.includes(name));
if (unknown !== undefined) refuse(`There is no case "${unknown}". The cases are: ${names.join(", ")}.`);

const node = values.node ?? process.execPath;
const version = spawnSync(node, ["--version"], { encoding: "utf8" }).stdout?.trim() ?? "";
if (!/^v\d+\./.test(version)) refuse(`--node takes the path of a Node binary, which ${node} is not.`);

/** @type {Report} */
const report = {
  version: 2,
  machine: {
    node: version,
    cpu: cpus()[0]?.model ?? "",
    cores: availableParallelism(),
    load: loadavg()[0] ?? 0,
  },
  peers: JSON.parse(readFileSync(new URL("peers/package.json", import.meta.url), "utf8")).dependencies,
  cases: [],
};
const { cores, cpu, load } = report.machine;
console.log(`Node ${version}, ${cores} cores of ${cpu}, load ${load.toFixed(2)}`);
if (!/^v2[24]\./.test(version)) {
  const problem = `TanStack's engine needs Node 22 or 24, and this is ${version}. Name one with --node FILE.`;
  if (values.write) refuse(problem);
  console.log(`${problem} Without it, the targets that involve TanStack are not judged.`);
}

for (const name of names.filter((each) => positionals.length === 0 || positionals.includes(each))) {
  const child = fork(new URL("harness/case-process.mjs", import.meta.url), [name, values.rounds ?? ""], {
    execPath: node,
    // isolated-vm, under TanStack, needs the first, and `run` would set off the warning.
    execArgv: ["--no-node-snapshot", "--disable-warning=ExperimentalWarning"],
  });
  child.once("message", (message) => {
    const result = /** @type {CaseResult} */ (message);
    report.cases.push(result);
    console.log(`\n${printCase(result)}`);
  });
  const [code] = await once(child, "close");
  if (code !== 0) {
    console.error(`\nThe case ${name} failed.`);
    process.exitCode = 1;
  }
}

const verdicts = report.cases.flatMap(({ targets }) => targets.map(({ verdict }) => verdict));
console.log(
  `\nTargets met: ${verdicts.filter((verdict) => verdict === "met").length} of ${verdicts.length}.`,
);
if (values.json !== undefined) writeFileSync(values.json, `${JSON.stringify(report, null, 2)}\n`);
if (values.write && process.exitCode === undefined) {
  writePage(report);
  console.log("Rewrote docs/performance.md and docs/performance.svg.");
}
