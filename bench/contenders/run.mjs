import { importPeer } from "../peers/import.mjs";

/**
 * The npm package `run`, with its defaults. It checks no types and validates no arguments.
 *
 * @type {import("../harness/types.mjs").Contender}
 */
export const run = async (tools) => {
  const { createRunner } = await importPeer("run");
  const runner = createRunner();
  // It has no nested groups of host functions, so each server is a global of its own.
  const hostFunctions = Object.fromEntries(
    tools.map(({ server }) => [
      server,
      Object.fromEntries(
        tools.filter((tool) => tool.server === server).map((tool) => [tool.name, tool.handler]),
      ),
    ]),
  );
  const prelude = `const tools = { ${Object.keys(hostFunctions).join(", ")} };\n`;
  return {
    async run(source) {
      const result = await runner.run({ source: prelude + source, hostFunctions });
      if (result.status !== "completed") throw new Error(JSON.stringify(result));
      return result.value;
    },
  };
};
