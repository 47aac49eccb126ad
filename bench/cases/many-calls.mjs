import { CHECKED, field, PEERS } from "../contenders/field.mjs";
import { sums } from "../workloads/sums.mjs";

/** @type {import("../harness/types.mjs").Case} */
export default {
  title: "200 calls in sequence",
  order: 30,
  rounds: 50,
  warmup: 20,
  ...field(sums(200)),
  targets: [{ of: CHECKED, versus: PEERS, atMost: 1 }],
};
