/** @import { BenchTool, Workload } from "../harness/types.mjs" */

const number = { type: "number" };

/** @type {BenchTool} */
export const add = {
  server: "math",
  name: "add",
  inputSchema: { type: "object", properties: { a: number, b: number }, required: ["a", "b"] },
  outputSchema: { type: "object", properties: { sum: number }, required: ["sum"] },
  annotations: { readOnlyHint: true },
  handler(args) {
    const { a, b } = /** @type {{ a: number, b: number }} */ (args);
    return { sum: a + b };
  },
};

/**
 * Calls in sequence, each of which needs the result of the one before.
 *
 * @param {number} calls
 * @returns {Workload}
 */
export const sums = (calls) => ({
  tools: [add],
  calls,
  script: (seed) => ({
    source: `let total = ${seed};
for (let step = 1; step <= ${calls}; step++) {
  const { sum } = await tools.math.add({ a: total, b: step });
  total = sum;
}
return { total };`,
    expected: { total: seed + (calls * (calls + 1)) / 2 },
  }),
});
