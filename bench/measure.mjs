import { deepEqual, equal } from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

/** @import { Case, Contender } from "./types.mjs" */
/** @typedef {{ medianMs: number, p95Ms: number }} Timing */

/** @type {(samples: number[]) => Timing} */
export function summarize(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  /** @param {number} share */
  const percentile = (share) => sorted[Math.ceil(sorted.length * share) - 1] ?? Number.NaN;
  return { medianMs: percentile(0.5), p95Ms: percentile(0.95) };
}

/**
 * Times one case on warm engines. In each round every contender runs the same script, which none has seen
 * before. Rejects if a value or a number of calls is wrong.
 *
 * @param {Case} benchCase
 * @param {[name: string, create: Contender][]} contenders
 * @param {{ rounds: number, warmup: number, pauseMs: number }} settings
 * @returns {Promise<Record<string, Timing>>}
 */
export async function measure(benchCase, contenders, { rounds, warmup, pauseMs }) {
  let calls = 0;
  const tools = benchCase.tools.map((tool) => ({
    ...tool,
    /** @param {unknown} args */
    handler(args) {
      calls++;
      return tool.handler(args);
    },
  }));
  const entries = await Promise.all(
    contenders.map(async ([name, create]) => ({
      name,
      engine: await create(tools),
      samples: /** @type {number[]} */ ([]),
    })),
  );

  try {
    for (let round = 0; round < warmup + rounds; round++) {
      const { source, expected } = benchCase.script(round);
      // An engine may tidy up after it has answered, at the cost of the next one, so the order rotates.
      const first = round % entries.length;
      for (const { name, engine, samples } of [...entries.slice(first), ...entries.slice(0, first)]) {
        if (pauseMs > 0) await sleep(pauseMs);
        calls = 0;
        const start = performance.now();
        const value = await engine.run(source);
        const elapsedMs = performance.now() - start;
        deepEqual({ name, value }, { name, value: expected });
        equal(calls, benchCase.calls, `${name} made ${calls} calls, not ${benchCase.calls}.`);
        if (round >= warmup) samples.push(elapsedMs);
      }
    }
  } finally {
    await Promise.all(entries.map(async ({ engine }) => engine.close?.()));
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, summarize(samples)]));
}
