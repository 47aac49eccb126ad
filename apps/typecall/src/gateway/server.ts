import { ProtocolError, ProtocolErrorCode, Server, type Tool } from "@modelcontextprotocol/server";
import { isToolName, noSuchTool } from "./arguments.js";
import type { Briefing } from "./briefing.js";
import { DEFINITIONS } from "./definitions.js";
import { Exchange, type Peer } from "./exchange.js";
import type { Gateway } from "./gateway.js";
import { OpenQuestions } from "./open-questions.js";
import type { RootsRelay } from "./roots.js";

// Each schema is of type object, as the SDK's narrower type wants.
const TOOLS = DEFINITIONS.map((tool) =>
  tool.name === "search" ? { ...tool, annotations: { readOnlyHint: true } } : tool,
) as Tool[];

/** Whom a server is for. */
export interface ServerOptions {
  readonly era: Peer["era"];
  readonly briefing: Briefing;
  /** Whether the client may ask this server for the instructions. */
  readonly opens: boolean;
  readonly roots?: RootsRelay;
  /** The id of an HTTP session, which other gateways may serve too. */
  readonly session?: string;
}

/**
 * An MCP server for one connection or one stateless request. It is the SDK's low-level one, because the
 * high-level one refuses arguments before the toolkit can forgive them or say how to fix them.
 */
export async function createServer(
  gateway: Gateway,
  { era, briefing, opens, roots, session }: ServerOptions,
): Promise<Server> {
  const { options } = gateway;
  const server = new Server(
    { name: "typecall", version: options.version },
    { capabilities: { tools: {} }, ...(opens && { instructions: await briefing.instructions() }) },
  );
  const peer: Peer = { server, era, briefing, questions: new OpenQuestions(gateway, session) };
  if (roots && era === "legacy") server.oninitialized = roots.follow(peer);

  server.setRequestHandler("tools/list", () => {
    gateway.warmSoon();
    return { tools: TOOLS };
  });
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    if (!isToolName(params.name))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, noSuchTool(params.name));
    briefing.recall();
    const forRoots = params.name === "search" ? undefined : await roots?.prepare(peer, context);
    return forRoots ?? new Exchange(gateway, peer, context).answer(params.name, params.arguments);
  });
  return server;
}
