import { deepEqual, equal } from "node:assert/strict";

/** @import { Contender, Subject, Workload } from "./types.mjs" */

/**
 * A row in which one engine runs a workload's scripts. Each value and each count of calls is verified.
 *
 * @param {Contender} contender
 * @param {Workload} workload
 * @returns {() => Promise<Subject>}
 */
export const scripted = (contender, workload) => async () => {
  let calls = 0;
  const engine = await contender(
    workload.tools.map((tool) => ({
      ...tool,
      handler(args) {
        calls++;
        return tool.handler(args);
      },
    })),
  );
  return {
    trial(seed) {
      const { source, expected } = workload.script(seed);
      calls = 0;
      return {
        run: () => engine.run(source),
        verify(value) {
          deepEqual(value, expected);
          equal(calls, workload.calls, `It made ${calls} calls, not ${workload.calls}.`);
        },
      };
    },
    close: () => engine.close?.(),
  };
};
