import { importPeer } from "../peers/import.mjs";

/**
 * `@tanstack/ai-code-mode` on `@tanstack/ai-isolate-node`, with their defaults. It checks no types, and with
 * plain JSON Schema it validates no arguments.
 *
 * @type {import("../harness/types.mjs").Contender}
 */
export const tanstack = async (tools) => {
  if (!/^v2[24]\./.test(process.version)) throw new Error("it needs Node 22 or 24");
  const { toolDefinition } = await importPeer("@tanstack/ai");
  const { createCodeModeTool } = await importPeer("@tanstack/ai-code-mode");
  const { createNodeIsolateDriver } = await importPeer("@tanstack/ai-isolate-node");
  const tool = createCodeModeTool({
    driver: createNodeIsolateDriver(),
    tools: tools.map(({ server, name, inputSchema, outputSchema, handler }) =>
      toolDefinition({ name: `${server}_${name}`, description: name, inputSchema, outputSchema }).server(
        handler,
      ),
    ),
  });
  // Each of its tools is a global function.
  const servers = [...new Set(tools.map(({ server }) => server))].map((server) => {
    const own = tools.filter((each) => each.server === server);
    return `${server}: { ${own.map(({ name }) => `${name}: external_${server}_${name}`).join(", ")} }`;
  });
  const prelude = `const tools = { ${servers.join(", ")} };\n`;
  return {
    async run(source) {
      const { success, result, error } = await tool.execute({ typescriptCode: prelude + source });
      if (!success) throw new Error(error.message);
      return result;
    },
  };
};
