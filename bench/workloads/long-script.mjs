import { add } from "./sums.mjs";

/** @import { Workload } from "../harness/types.mjs" */

/**
 * One call, then blocks of five lines that each declare, filter and sum some records.
 *
 * @param {number} lines
 * @returns {Workload}
 */
export function longScript(lines) {
  const blocks = Array.from({ length: lines / 5 }, (_, n) => n);
  const body = blocks.map(
    (n) => `const rows${n} = [{ name: "a", count: ${n} }, { name: "b", count: first.sum }];
const kept${n} = rows${n}.filter((row) => row.name !== "b");
for (const row of kept${n}) {
  total += row.count;
}`,
  );
  return {
    tools: [add],
    calls: 1,
    script: (seed) => ({
      source: `const first = await tools.math.add({ a: ${seed}, b: 1 });
let total = first.sum;
${body.join("\n")}
return { total };`,
      expected: { total: blocks.reduce((sum, n) => sum + n, seed + 1) },
    }),
  };
}
