// Runs every case in cases/ on every engine in contenders/. See README.md.
import { readdirSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { measure } from "./measure.mjs";

/** @import { Case, Contender } from "./types.mjs" */

const PAUSES_MS = { "with pauses": 25, "back to back": 0 };
const WARMUP = 30;

/**
 * @template T
 * @param {string} folder
 * @returns {Promise<[name: string, value: T][]>}
 */
function load(folder) {
  const url = new URL(`${folder}/`, import.meta.url);
  const files = readdirSync(url).filter((file) => file.endsWith(".mjs"));
  return Promise.all(
    files.sort().map(async (file) => [file.slice(0, -4), (await import(new URL(file, url).href)).default]),
  );
}

/** @type {(message: string) => never} */
function refuse(message) {
  console.error(`${message}\nUsage: pnpm bench [CASE...] [--rounds N] [--json FILE]`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: { rounds: { type: "string", default: "200" }, json: { type: "string" } },
    });
  } catch (error) {
    return refuse(error instanceof Error ? error.message : String(error));
  }
}

const { values, positionals } = readArguments();
const rounds = Number(values.rounds);
if (!Number.isInteger(rounds) || rounds < 1) refuse("--rounds takes a whole number from 1.");

/** @type {[string, Case][]} */
const cases = await load("cases");
const names = cases.map(([name]) => name);
const unknown = positionals.find((name) => !names.includes(name));
if (unknown !== undefined) refuse(`There is no case "${unknown}". The cases are: ${names.join(", ")}.`);

/** @type {[string, Contender][]} */
const contenders = await load("contenders");
const machine = {
  node: process.version,
  cpu: cpus()[0]?.model,
  cores: availableParallelism(),
  load: loadavg()[0],
};
console.log(
  `Node ${machine.node}, ${machine.cores} cores of ${machine.cpu}, load ${machine.load?.toFixed(2)}`,
);

const results = [];
for (const [name, benchCase] of cases) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  for (const [pace, pauseMs] of Object.entries(PAUSES_MS)) {
    const timings = await measure(benchCase, contenders, { rounds, warmup: WARMUP, pauseMs });
    const targets = benchCase.targets.map((target) => {
      const ratio = Number(timings[target.contender]?.medianMs) / Number(timings[target.versus]?.medianMs);
      return { ...target, ratio, met: ratio <= target.atMost };
    });
    results.push({ case: name, pauseMs, timings, targets });

    console.log(`\n${benchCase.title}, ${pace}, ${rounds} rounds`);
    for (const [contender, { medianMs, p95Ms }] of Object.entries(timings)) {
      const [median, p95] = [medianMs, p95Ms].map((ms) => `${ms.toFixed(2).padStart(8)} ms`);
      console.log(`  ${contender.padEnd(20)} median ${median}   p95 ${p95}`);
    }
    for (const { contender, versus, ratio, atMost, met } of targets) {
      console.log(
        `  ${contender} / ${versus} = ${ratio.toFixed(2)} (at most ${atMost}: ${met ? "met" : "missed"})`,
      );
    }
  }
}

if (values.json !== undefined) {
  const report = { version: 1, machine, rounds, warmup: WARMUP, results };
  writeFileSync(values.json, `${JSON.stringify(report, null, 2)}\n`);
}
