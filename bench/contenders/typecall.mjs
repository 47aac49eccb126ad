import { createCompiler } from "../../packages/compiler/dist/index.js";
import { createRuntime, defineTool } from "../../packages/core/dist/index.js";
import { createWorkerExecutor } from "../../packages/executor-worker/dist/index.js";

/**
 * Typecall with its defaults: the type check, argument validation and a journal in memory.
 *
 * @type {import("../types.mjs").Contender}
 */
export default (tools) => {
  const runtime = createRuntime({
    tools: tools.map((tool) => defineTool(tool)),
    compiler: createCompiler(),
    executor: createWorkerExecutor(),
  });
  return {
    async run(source) {
      const result = await runtime.run(source);
      // A check that gave up lets the script run with a warning, which must not pass for a checked run.
      if (result.status !== "ok" || result.diagnostics.length > 0) throw new Error(JSON.stringify(result));
      return result.value;
    },
    close: () => runtime.close(),
  };
};
