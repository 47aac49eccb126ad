import { isJsonObject, messageOf } from "@typecall/core";
import { type Handshake, legacyHandshake, modernHandshake, type Transport } from "./clients.js";
import type { HttpFlavour } from "./http-observer.js";
import type { RemoteServerConfig, StdioServerConfig } from "./server-config.js";
import {
  type ConnectSettings,
  RequestFailure,
  type Session,
  type SessionHost,
  untilAborted,
} from "./session.js";
import { Wire } from "./wire.js";

const UNSUPPORTED_REVISION = -32022;

async function attempt(
  handshake: Handshake,
  createTransport: (wire: Wire) => Transport | Promise<Transport>,
  isOneStream: boolean,
  settings: ConnectSettings,
  host: SessionHost,
): Promise<Session> {
  let isOpen = false;
  const lost = new AbortController();
  const wire = new Wire(
    { ...host, onLost: (failure) => (isOpen ? host.onLost(failure) : lost.abort(failure)) },
    settings.maxMessageBytes,
  );
  host.signal.throwIfAborted();
  const transport = await createTransport(wire);
  const close = async (): Promise<void> => {
    isOpen = false;
    wire.end(new RequestFailure("lost", "the connection was closed"));
    await transport.close();
  };
  try {
    const signal = AbortSignal.any([host.signal, lost.signal]);
    const client = await untilAborted(handshake(transport, wire, host), signal);
    signal.throwIfAborted();
    isOpen = true;
    const { tools } = client.capabilities;
    return {
      ...client,
      hearsChanges: isOneStream && isJsonObject(tools) && tools.listChanged === true,
      close,
    };
  } catch (error) {
    const { refusal, ended } = wire;
    await close();
    if (refusal?.details.code === UNSUPPORTED_REVISION) throw refusal;
    if (error instanceof RequestFailure) throw error;
    throw (
      refusal ??
      ended ??
      new RequestFailure("unsent", `the handshake failed: ${messageOf(error).slice(0, 300)}`)
    );
  }
}

function refusesRevision(error: unknown): boolean {
  return error instanceof RequestFailure && error.details.code === UNSUPPORTED_REVISION;
}

async function connectStdio(
  config: StdioServerConfig,
  settings: ConnectSettings,
  host: SessionHost,
): Promise<Session> {
  const { StdioTransport } = await import("./stdio-transport.js");
  const start = (wire: Wire): Transport => new StdioTransport(config, settings.env, wire, host);
  try {
    return await attempt(legacyHandshake, start, true, settings, host);
  } catch (error) {
    if (!refusesRevision(error)) throw error;
    return attempt(modernHandshake, start, true, settings, host);
  }
}

/** Whether a server that answered, but not as Streamable HTTP, could speak legacy SSE. */
function maySpeakSse(error: unknown): boolean {
  if (!(error instanceof RequestFailure) || (error.kind !== "unsent" && error.kind !== "refused"))
    return false;
  return ![401, 403, 429].includes(error.details.httpStatus ?? 0);
}

async function connectRemote(
  config: RemoteServerConfig,
  settings: ConnectSettings,
  host: SessionHost,
): Promise<Session> {
  const { createHttpTransport } = await import("./http-transport.js");
  const over = (flavour: HttpFlavour): Promise<Session> =>
    attempt(
      flavour === "modern" ? modernHandshake : legacyHandshake,
      (wire) => createHttpTransport(flavour, config, settings, wire),
      flavour === "sse",
      settings,
      host,
    );
  if (config.type === "sse") return over("sse");
  try {
    return await over("http");
  } catch (error) {
    if (refusesRevision(error)) return over("modern");
    if (config.type === "http" || !maySpeakSse(error)) throw error;
    return over("sse").catch((second: unknown) => {
      throw second instanceof RequestFailure && second.kind === "login" ? second : error;
    });
  }
}

/** Opens a session in whichever revision and transport the server speaks. Leaves nothing running if it fails. */
export function connect(
  config: StdioServerConfig | RemoteServerConfig,
  settings: ConnectSettings,
  host: SessionHost,
): Promise<Session> {
  return "command" in config ? connectStdio(config, settings, host) : connectRemote(config, settings, host);
}
