import { importPeer } from "../peers/import.mjs";

/**
 * `@executor-js/runtime-quickjs`, with its defaults and without the rest of its SDK. It checks no types and
 * validates no arguments.
 *
 * @type {import("../harness/types.mjs").Contender}
 */
export const executor = async (tools) => {
  const { makeQuickJsExecutor } = await importPeer("@executor-js/runtime-quickjs");
  const Effect = await importPeer("effect/Effect");
  const engine = makeQuickJsExecutor();
  const byPath = new Map(tools.map((tool) => [`${tool.server}.${tool.name}`, tool]));
  const invoker = {
    /** @param {{ path: string, args: unknown }} call */
    invoke: ({ path, args }) => Effect.sync(() => byPath.get(path)?.handler(args)),
  };
  return {
    async run(source) {
      const { result, error } = await Effect.runPromise(engine.execute(source, invoker));
      if (error !== undefined) throw new Error(error);
      return result;
    },
  };
};
