import { TypecallError } from "@typecall/core";
import { Secrets } from "../mcp/secrets.js";
import type { Environment, ServerConfig } from "../mcp/server-config.js";

/** The settings of {@link login}. */
export interface LoginOptions {
  /** The server's name, for messages. */
  readonly name: string;
  readonly server: ServerConfig;
  /** The same folder as the pool's. */
  readonly tokenDirectory: string;
  /** Read for its proxy settings. */
  readonly env: Environment;
  /** Opens the URL in the user's browser, or prints it. It is always https, or http on this machine. */
  open(url: string): void | Promise<void>;
  readonly signal?: AbortSignal;
  /** How long the user has. Defaults to five minutes. */
  readonly timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 300_000;
const MAX_REASON_CHARS = 400;

/**
 * Logs in to a remote server through OAuth and stores its tokens, which running pools pick up at their next call.
 * Throws a `TypecallError` of code `login_failed`, and then leaves an earlier login as it was.
 */
export async function login(options: LoginOptions): Promise<void> {
  const { name, server, env, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const failed = (why: string): TypecallError =>
    new TypecallError("login_failed", `Could not log in to "${name}": ${why.replace(/\.$/, "")}.`);
  if ("problem" in server) throw failed(`it is disabled. ${server.problem}`);
  if ("command" in server) throw failed('it is a local program, which takes its credentials from "env"');

  const [{ authorize }, { openNetwork }, { describeOAuthError, withDeadline }, { TokenStore }] =
    await Promise.all([
      import("./flow.js"),
      import("../mcp/network.js"),
      import("./authorizer.js"),
      import("./token-store.js"),
    ]);
  const secrets = new Secrets(server, env);
  const network = openNetwork(env);
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), timeoutMs);
  const signal = AbortSignal.any([deadline.signal, ...(options.signal ? [options.signal] : [])]);
  try {
    const fetchFn = withDeadline(network.fetch, signal);
    const credentials = await authorize(server, {
      fetchFn,
      secrets,
      signal,
      open: (url) => options.open(url),
    });
    const store = new TokenStore(options.tokenDirectory, server.url);
    await store.locked(() => store.write(credentials));
  } catch (error) {
    if (deadline.signal.aborted) throw failed(`it was not finished within ${timeoutMs / 1000} s. Try again`);
    if (signal.aborted) throw failed("it was cancelled");
    throw failed(
      secrets
        .redact(describeOAuthError(error))
        .replace(/\p{Cc}+/gu, " ")
        .slice(0, MAX_REASON_CHARS),
    );
  } finally {
    clearTimeout(timer);
    await network.close();
  }
}
