import { typecall } from "../contenders/typecall.mjs";
import { scripted } from "../harness/scripted.mjs";
import { POOL_NOTE, pool } from "../workloads/pool.mjs";
import { sums } from "../workloads/sums.mjs";

const workload = sums(10);

/** @param {number} count */
const among = (count) => () =>
  scripted(typecall(), { ...workload, tools: [...workload.tools, ...pool(count - workload.tools.length)] })();

/** @type {import("../harness/types.mjs").Case} */
export default {
  title: "10 checked calls, by the size of the pool",
  order: 50,
  note: POOL_NOTE,
  rows: { "20 tools": among(20), "4,215 tools": among(4215) },
  targets: [{ of: "4,215 tools", versus: ["20 tools"], atMost: 1.2 }],
};
