import { scripted } from "../harness/scripted.mjs";
import { executor } from "./executor.mjs";
import { run } from "./run.mjs";
import { tanstack } from "./tanstack.mjs";
import { typecall } from "./typecall.mjs";

/** @import { Workload } from "../harness/types.mjs" */

export const CHECKED = "Typecall, checked";
export const UNCHECKED = "Typecall, unchecked";
export const PEERS = ["run", "Executor", "TanStack"];

/** @param {Workload} workload */
export const peerRows = (workload) => ({
  run: scripted(run, workload),
  Executor: scripted(executor, workload),
  TanStack: scripted(tanstack, workload),
});

/**
 * Typecall with and without its check, and every peer.
 *
 * @param {Workload} workload
 */
export const field = (workload) => ({
  rows: {
    [CHECKED]: scripted(typecall(), workload),
    [UNCHECKED]: scripted(typecall({ check: false }), workload),
    ...peerRows(workload),
  },
  peers: PEERS,
});
