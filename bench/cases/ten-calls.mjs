const number = { type: "number" };

/** @type {import("../types.mjs").Case} */
export default {
  title: "Ten calls in sequence",
  tools: [
    {
      server: "math",
      name: "add",
      inputSchema: { type: "object", properties: { a: number, b: number }, required: ["a", "b"] },
      outputSchema: { type: "object", properties: { sum: number }, required: ["sum"] },
      handler(args) {
        const { a, b } = /** @type {{ a: number, b: number }} */ (args);
        return { sum: a + b };
      },
    },
  ],
  calls: 10,
  script: (seed) => ({
    source: `let total = ${seed};
for (let step = 1; step <= 10; step++) {
  const { sum } = await tools.math.add({ a: total, b: step });
  total = sum;
}
return { total };`,
    expected: { total: seed + 55 },
  }),
  targets: [{ contender: "typecall", versus: "run", atMost: 0.5 }],
};
