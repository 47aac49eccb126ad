import { compactResult } from "@typecall/core";
import fc from "fast-check";
import { expect, test } from "vitest";

const base = { run: "r1", status: "ok", logs: [], diagnostics: [], calls: [] } as const;

test("a small result is unchanged, but for its image data", () => {
  const data = `iVBORw0KGgo${"A".repeat(100)}`;

  expect(
    compactResult({ ...base, value: [data, 1], images: [{ mimeType: "image/png", data }] }, 2000),
  ).toEqual({
    ...base,
    value: ["[image 1, attached]", 1],
    images: [{ mimeType: "image/png" }],
  });
});

test("any result fits, names what was cut, and keeps only records among its calls", () => {
  const calls = fc.array(
    fc.record({ tool: fc.string(), outcome: fc.constant("done"), args: fc.string({ unit: "binary" }) }),
    { size: "medium" },
  );
  const parts = fc.record({
    value: fc.array(fc.jsonValue({ maxDepth: 2 }), { size: "medium" }),
    logs: fc.array(fc.string(), { size: "medium" }),
    calls,
  });
  fc.assert(
    fc.property(parts, fc.integer({ min: 1200, max: 4000 }), (given, maxBytes) => {
      const result = JSON.parse(JSON.stringify({ ...base, ...given }));
      const { cut = [], ...compact }: any = compactResult(result, maxBytes);

      expect(Buffer.byteLength(JSON.stringify({ ...compact, cut }))).toBeLessThanOrEqual(maxBytes);
      expect(
        Object.keys(result).filter((key) => JSON.stringify(result[key]) !== JSON.stringify(compact[key])),
      ).toEqual(cut);
      expect(compact.calls.filter((call: unknown) => typeof call !== "object")).toEqual([]);
    }),
    { seed: 1, numRuns: 60 },
  );
});
