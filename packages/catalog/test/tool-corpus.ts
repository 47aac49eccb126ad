import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const corpus = process.env.TYPECALL_CORPUS;

export const readCorpus = (...path) => readFileSync(join(corpus, ...path), "utf8");

/** The tools of each corpus server. */
export function corpusServers() {
  return readdirSync(join(corpus, "mcp-tools")).map((file) =>
    JSON.parse(readCorpus("mcp-tools", file)).tools.map((each) => ({ ...each, server: file.slice(0, -5) })),
  );
}

/** A tool whose arguments are all required. */
export function tool(server, name, description = "", properties = {}) {
  return {
    server,
    name,
    description,
    inputSchema: { type: "object", properties, required: Object.keys(properties) },
  };
}
