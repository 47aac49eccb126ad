import { typecall } from "../contenders/typecall.mjs";
import { scripted } from "../harness/scripted.mjs";
import { longScript } from "../workloads/long-script.mjs";
import { orders } from "../workloads/orders.mjs";
import { sums } from "../workloads/sums.mjs";

/** @type {import("../harness/types.mjs").Case} */
export default {
  title: "Ten times the work, checked",
  order: 90,
  rounds: 20,
  warmup: 10,
  rows: {
    "100 calls": scripted(typecall(), sums(100)),
    "1,000 calls": scripted(typecall(), sums(1000)),
    "200 kB result": scripted(typecall(), orders(200_000)),
    "2 MB result": scripted(typecall(), orders(2_000_000)),
    "200 lines": scripted(typecall(), longScript(200)),
    "2,000 lines": scripted(typecall(), longScript(2000)),
  },
  targets: [
    { of: "1,000 calls", versus: ["100 calls"], atMost: 12 },
    { of: "2 MB result", versus: ["200 kB result"], atMost: 12 },
    { of: "2,000 lines", versus: ["200 lines"], atMost: 12 },
  ],
};
