// A gateway under load: many runs on a slow tool, a busy loop beside short runs, and more runs than it takes.
import assert from "node:assert/strict";
import { setMaxListeners } from "node:events";
import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { connect, createProject, node } from "./stage/project.mjs";

const { values } = parseArgs({ options: { json: { type: "boolean" } } });
const SLOW_MS = 2000;
const MAX_RUNS = 1000;
// The client's transport adds a listener for each message that waits for the pipe.
setMaxListeners(0);

/** @type {(times: number[], share: number) => number} */
const quantile = (times, share) =>
  Number(times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)]?.toFixed(1));

const project = createProject();
const slow = node(fileURLToPath(new URL("stage/slow-server.mjs", import.meta.url)), project.path());
const gateway = await connect(await project.configure({ mcpServers: { slow }, limits: { cpuMs: 5000 } }));

/** Runs a script to its end, as a model would. @param {string} code */
async function run(code) {
  const startedAt = performance.now();
  let { result } = await gateway.call("execute", { code });
  while (result?.status === "running") ({ result } = await gateway.call("resume", { run: result.run }));
  assert(result);
  return { result, ms: performance.now() - startedAt };
}

let serial = 0;
/** @param {number} ms */
async function waitOnTool(ms) {
  const n = ++serial;
  const { result, ms: took } = await run(`await tools.slow.wait({ ms: ${ms} }); return ${n};`);
  if (result.status === "ok") assert.equal(result.value, n);
  return { code: result.error?.code ?? result.status, ms: took };
}

async function shortRuns(expected = "ok") {
  const times = [];
  for (let n = 0; n < 50; n++) {
    const { code, ms } = await waitOnTool(0);
    assert.equal(code, expected);
    times.push(ms);
  }
  return { medianMs: quantile(times, 0.5), p95Ms: quantile(times, 0.95) };
}

async function atOnce() {
  const ends = await Promise.all(Array.from({ length: 200 }, () => waitOnTool(SLOW_MS)));
  const times = ends.filter(({ code }) => code === "ok").map(({ ms }) => ms);
  return { finished: times.length, medianMs: quantile(times, 0.5), lastMs: quantile(times, 1) };
}

/** Fills the gateway with runs that wait at a gate, and times the refusal of further ones. */
async function pastTheLimit() {
  const held = Array.from({ length: MAX_RUNS }, () => run("await tools.slow.hold({})"));
  while ((await readFile(project.path("held"), "utf8").catch(() => "")).length < MAX_RUNS)
    await setTimeout(100);
  const times = await shortRuns("busy");
  project.write("release", "");
  const ends = await Promise.all(held);
  return { ...times, heldRunsFinished: ends.filter(({ result }) => result.status === "ok").length };
}

async function besideBusyLoop() {
  let isBusy = true;
  const busy = run("await tools.slow.wait({ ms: 0 }); for (;;);").finally(() => {
    isBusy = false;
  });
  await waitOnTool(200);
  const times = await shortRuns();
  assert(isBusy, "The busy loop ended before the short runs did.");
  assert.equal((await busy).result.status, "failed");
  return times;
}

try {
  await shortRuns();
  const figures = {
    "A short run alone": await shortRuns(),
    "A short run beside a busy loop": await besideBusyLoop(),
    [`200 runs at once on a tool that takes ${SLOW_MS} ms`]: await atOnce(),
    [`A refusal while ${MAX_RUNS} runs wait`]: await pastTheLimit(),
    "A short run afterwards": await shortRuns(),
  };
  if (values.json) console.log(JSON.stringify({ node: process.version, ...figures }, null, 2));
  else for (const [title, figure] of Object.entries(figures)) console.log(title, figure);
} finally {
  await gateway.client.close();
  project.remove();
}
