import { TypecallError } from "@typecall/core";
import type { Turn } from "../../ports/driver.js";
import { field, listAt, textAt } from "../fields.js";
import type { Desk } from "../job/desk.js";
import type { AcpDriverOptions } from "../options.js";
import { adoptSession, savedSessionId } from "../session.js";
import { type Peer, PeerError } from "./peer.js";

const AUTH_REQUIRED = -32000;

interface Session {
  readonly sessionId: string;
  /** The agent's answer, which lists its settings. */
  readonly state: unknown;
}

async function resume(
  peer: Peer,
  abilities: unknown,
  sessionId: string,
  place: object,
): Promise<Session | undefined> {
  const canResume = Boolean(field(abilities, "sessionCapabilities", "resume"));
  if (!canResume && field(abilities, "loadSession") !== true) return undefined;
  try {
    return {
      sessionId,
      state: await peer.request(canResume ? "session/resume" : "session/load", { ...place, sessionId }),
    };
  } catch (error) {
    // Agents have no common code for a lost session. No prompt has been sent, so a new one repeats nothing.
    if (error instanceof PeerError && error.code !== undefined && error.code !== AUTH_REQUIRED)
      return undefined;
    throw error;
  }
}

async function create(peer: Peer, place: object): Promise<Session> {
  const state = await peer.request("session/new", place);
  const sessionId = textAt(state, "sessionId");
  if (sessionId === undefined) throw new PeerError("Its new session has no id.");
  return { sessionId, state };
}

async function configure(
  peer: Peer,
  { sessionId, state }: Session,
  options: AcpDriverOptions,
): Promise<void> {
  let settings = listAt(state, "configOptions");
  // The model goes first, since the levels of effort depend on it.
  for (const [name, category] of [
    ["model", "model"],
    ["effort", "thought_level"],
  ] as const) {
    const value = options[name];
    if (value === undefined) continue;
    const configId = textAt(
      settings.find((setting) => field(setting, "category") === category),
      "id",
    );
    const refusal = (cause?: unknown): TypecallError =>
      new TypecallError(
        "invalid_options",
        `The agent does not offer the ${name} ${JSON.stringify(value)}. Change or remove that option.`,
        { cause },
      );
    const refuse = (error: unknown): never => {
      throw error instanceof PeerError && error.code !== undefined ? refusal(error) : error;
    };
    if (configId !== undefined)
      settings = listAt(
        await peer.request("session/set_config_option", { sessionId, configId, value }).catch(refuse),
        "configOptions",
      );
    else if (name === "model" && field(state, "models"))
      await peer.request("session/set_model", { sessionId, modelId: value }).catch(refuse);
    else throw refusal();
  }
}

/** Greets the agent, resumes the conversation's session or makes one, and gives its id. */
export async function openSession(
  peer: Peer,
  turn: Turn,
  desk: Desk,
  options: AcpDriverOptions,
): Promise<string> {
  const greeting = await peer.request("initialize", { protocolVersion: 1, clientCapabilities: {} });
  if (field(greeting, "protocolVersion") !== 1)
    throw new TypecallError(
      "agent_failed",
      "The agent does not speak version 1 of the Agent Client Protocol.",
    );
  const mcpServers = Object.entries(desk.servers).map(([name, server]) => ({ name, ...server, env: [] }));
  const place = { cwd: turn.workspace, mcpServers };
  const saved = savedSessionId(turn);
  const resumed =
    saved === undefined ? undefined : await resume(peer, field(greeting, "agentCapabilities"), saved, place);
  const session = resumed ?? (await create(peer, place));
  await configure(peer, session, options);
  await adoptSession(turn, session.sessionId);
  return session.sessionId;
}
