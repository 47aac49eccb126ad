import { openTypecall } from "typecall";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder, victim, writesIn } from "./victim.js";

const KILLS = Number(process.env.TYPECALL_KILLS ?? 8);

/** Writes in a row and in parallel, between reads and timers, with ids that only a faithful replay repeats. */
const SCRIPT = `
  const write = (label) =>
    tools.counter.write({ id: [context.run.id, label, Date.now(), crypto.randomUUID()].join() }).catch((error) => {
      if (error.outcome !== "unknown") throw error;
    });
  for (const round of [1, 2]) {
    await write(round);
    await Promise.all([1, 2, 3].map(async (branch) => {
      await tools.counter.read({ id: "r" });
      await std.sleep(Math.random() * 3);
      await write(round + "." + branch);
    }));
  }
  "finished"`;
const WRITES_PER_RUN = 8;

function seededRandom(seed) {
  let state = seed;
  return (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
}

test(`after ${KILLS} kills, every run has finished and no write happened twice`, {
  timeout: 60_000 + KILLS * 20_000,
}, async () => {
  const folder = scratchFolder();
  const random = seededRandom(2026);
  const runs = [];
  let kills = 0;
  while (kills < KILLS) {
    const id = `run${runs.length}`;
    runs.push(id);
    // The resuming process is killed too, until one gets through.
    for (let script = SCRIPT; ; script = undefined) {
      const fate = kills < KILLS ? { killAt: 1 + random(36), delayMs: random(3) } : {};
      if ((await victim({ folder, id, script, ...fate })) !== "killed") break;
      kills++;
    }
  }

  const { runtime } = await openTypecall({}, { home: folder });
  onTestFinished(() => runtime.close());
  const details = await Promise.all(runs.map((run) => runtime.inspect(run)));
  const recorded = details.flatMap(({ calls }) => calls.filter((call) => call.write));
  const outcomeOf = new Map(recorded.map((call) => [call.args.id, call.outcome]));
  const happened = writesIn(folder);
  const steps = happened.map((id) => id.split(",", 2).join());
  const unknown = recorded.filter((call) => call.outcome === "unknown");
  console.info(`${kills} kills, ${runs.length} runs, ${happened.length} writes, ${unknown.length} unknown`);

  expect(details.map(({ result }) => result.value)).toEqual(runs.map(() => "finished"));
  expect(recorded).toHaveLength(runs.length * WRITES_PER_RUN);
  expect(new Set(steps).size).toBe(steps.length);
  expect(happened.filter((id) => !["done", "unknown"].includes(outcomeOf.get(id)))).toEqual([]);
  expect(recorded.filter((call) => call.outcome === "done" && !happened.includes(call.args.id))).toEqual([]);
});

test("of several processes that resume one run, one continues it and all get its result", async () => {
  const folder = scratchFolder();
  expect(await victim({ folder, id: "r", script: SCRIPT, killAt: 8 })).toBe("killed");

  const results = await Promise.all([1, 2, 3].map(() => victim({ folder, id: "r" })));

  const steps = writesIn(folder).map((id) => id.split(",", 2).join());
  expect(results).toEqual([1, 2, 3].map(() => ({ ...results[0], value: "finished" })));
  expect(new Set(steps).size).toBe(steps.length);
});

test("a session outlives a kill: it keeps its closures, and loses only the script that was cut off", async () => {
  const folder = scratchFolder();
  const session = "s";
  await victim({
    folder,
    session,
    script: 'await tools.counter.write({ id: "a" }); const next = ((n) => () => ++n)(0); next()',
  });
  expect(
    await victim({
      folder,
      session,
      id: "cut",
      script: 'next(); await tools.counter.read({ id: "r" })',
      killAt: 4,
    }),
  ).toBe("killed");

  const after = await victim({ folder, session, script: "next()" });

  expect(after).toMatchObject({ value: 2, notes: [expect.stringContaining("Run cut")] });
  expect(writesIn(folder)).toEqual(["a"]);
});
