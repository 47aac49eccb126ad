// The memory of a gateway and its checker over 10,000 runs, with 4,215 real tools. Linux only.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { hostCorpus } from "./stage/corpus-host.mjs";
import { connect, createProject } from "./stage/project.mjs";

const { values } = parseArgs({
  options: { runs: { type: "string", default: "10000" }, json: { type: "boolean" } },
});
const RUNS = Number(values.runs);
const STRETCH = RUNS / 10;
/** A heap fills and is collected, so one reading says little. */
const READINGS_PER_STRETCH = 20;

/** @type {(pid: number) => number[]} */
function childrenOf(pid) {
  return readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").split(" "))
    .filter(Boolean)
    .map(Number);
}

/** The resident megabytes of a process, and of those below it that are no MCP server. @param {number} pid */
function resident(pid) {
  /** @type {(pid: number) => number} */
  const own = (each) =>
    (Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${each}/status`, "utf8"))?.[1] ?? 0) * 1024) / 1e6;
  /** @type {(pid: number) => number} */
  const below = (each) =>
    childrenOf(each)
      .filter((child) => !readFileSync(`/proc/${child}/cmdline`, "utf8").includes("server-filesystem"))
      .reduce((sum, child) => sum + own(child) + below(child), 0);
  return { gateway: own(pid), checker: below(pid) };
}

const corpus = await hostCorpus();
const project = createProject();
const tools = [...corpus.lists].flatMap(([server, list]) => list.map(({ name }) => ({ server, name })));
const orders = Array.from({ length: 50 }, (_, id) => ({
  id,
  status: id % 3 ? "paid" : "late",
  cents: id * 125,
}));
project.write("files/orders.json", JSON.stringify(orders));
const gateway = await connect(
  await project.configure({ mcpServers: { ...corpus.mcpServers, files: project.servers.files } }),
);

/** Of ten runs, one comes after a search, and one names a tool from anywhere in the pool and is rejected. @param {number} n */
async function run(n) {
  const tool = tools[(n * 7919) % tools.length];
  assert(tool);
  if (n % 10 === 0) assert(!(await gateway.call("search", { query: tool.name })).isError);
  if (n % 10 === 5) {
    const code = `await tools[${JSON.stringify(tool.server)}][${JSON.stringify(tool.name)}]({}); return missing${n};`;
    return assert.equal((await gateway.call("execute", { code })).result?.status, "rejected");
  }
  const code = `const file${n} = await tools.files.read_text_file({ path: "orders.json" });
    const late = JSON.parse(file${n}.content).filter((order) => order.status === "late");
    return late.length + ${n};`;
  assert.equal((await gateway.call("execute", { code })).result?.value, 17 + n);
}

const stretches = [];
try {
  /** @type {ReturnType<typeof resident>[]} */
  let readings = [];
  for (let n = 1; n <= RUNS; n++) {
    await run(n);
    if (n % (STRETCH / READINGS_PER_STRETCH) === 0) readings.push(resident(gateway.pid));
    if (n % STRETCH !== 0) continue;
    readings.sort((a, b) => a.gateway + a.checker - b.gateway - b.checker);
    const [median, peak] = [readings[readings.length >> 1], readings.at(-1)];
    assert(median && peak);
    stretches.push({
      upToRun: n,
      gatewayMb: Math.round(median.gateway),
      checkerMb: Math.round(median.checker),
      totalMb: Math.round(median.gateway + median.checker),
      peakMb: Math.round(peak.gateway + peak.checker),
    });
    readings = [];
  }
} finally {
  await gateway.client.close();
  corpus.close();
  project.remove();
}

if (values.json)
  console.log(JSON.stringify({ node: process.version, tools: tools.length, stretches }, null, 2));
else {
  console.log(`Resident memory with ${tools.length} tools, on Node ${process.version}`);
  console.table(stretches);
}
