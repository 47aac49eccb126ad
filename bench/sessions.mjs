// Times the first script of a session after a restart, for a short session and a long one. See README.md.
import { deepEqual } from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openTypecall } from "../apps/typecall/dist/index.js";
import { defineTool } from "../packages/core/dist/index.js";
import { summarize } from "./harness/measure.mjs";

const LENGTHS = [50, 500];
const ROUNDS = 15;
const AT_MOST = 3;

const home = mkdtempSync(join(tmpdir(), "typecall-bench-"));
let calls = 0;
const next = defineTool({
  server: "counter",
  name: "next",
  outputSchema: { type: "object", properties: { count: { type: "number" } }, required: ["count"] },
  handler: () => ({ count: ++calls }),
});
const open = () => openTypecall({}, { home, tools: [next] });

try {
  const builder = await open();
  for (const length of LENGTHS) {
    calls = 0;
    for (let n = 1; n <= length; n++) {
      const script = `const row${n} = await tools.counter.next(); const read${n} = () => row${n}.count;`;
      deepEqual((await builder.run(script, { session: `s${length}` })).status, "ok");
    }
  }
  await builder.close();

  const sessions = LENGTHS.map((length) => ({ length, samples: /** @type {number[]} */ ([]) }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { length, samples } of sessions) {
      // Start-up is the same for both and would hide the difference, so it is kept out of the time.
      const typecall = await open();
      await typecall.run("await tools.counter.next()", { session: "warm-up" });
      calls = 0;
      const start = performance.now();
      const { value } = await typecall.run(`read1() + read${length}() + ${round}`, { session: `s${length}` });
      samples.push(performance.now() - start);
      deepEqual({ value, calls }, { value: 1 + length + round, calls: 0 });
      await typecall.close();
    }
  }

  const [short, long] = sessions.map(({ length, samples }) => {
    const { medianMs } = summarize(samples);
    console.log(`Resuming a session of ${length} scripts: median ${medianMs.toFixed(1)} ms`);
    return medianMs;
  });
  const ratio = Number(long) / Number(short);
  console.log(`Ratio ${ratio.toFixed(2)} (at most ${AT_MOST}: ${ratio <= AT_MOST ? "met" : "missed"})`);
} finally {
  rmSync(home, { recursive: true, force: true });
}
