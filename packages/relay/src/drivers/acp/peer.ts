import { field, textAt } from "../fields.js";
import { type AgentProcess, type Launch, launch } from "../process/launch.js";

const METHOD_NOT_FOUND = -32601;
const INTERNAL_ERROR = -32603;

/** The agent refused a request, or ended without answering it, in which case there is no code. */
export class PeerError extends Error {
  readonly code: unknown;

  constructor(message: string, code?: unknown) {
    super(message);
    this.code = code;
  }
}

/** Answers a request or takes a notification. Gives undefined for a request that it does not know. */
export type Handler = (method: string, params: unknown) => Promise<object> | undefined;

/** JSON-RPC in lines, with an agent that this starts. */
export class Peer {
  readonly agent: AgentProcess;
  readonly #waiting = new Map<unknown, (response: unknown) => void>();
  #lastId = 0;

  constructor(program: Omit<Launch, "onEvent">, handle: Handler) {
    this.agent = launch({ ...program, onEvent: (message) => this.#receive(message, handle) });
  }

  #send(message: object): void {
    this.agent.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  #receive(message: unknown, handle: Handler): void {
    const [id, method] = [field(message, "id"), textAt(message, "method")];
    if (method === undefined) {
      this.#waiting.get(id)?.(message);
      return;
    }
    const answer = handle(method, field(message, "params"));
    const reply = (body: object): void => {
      if (id !== undefined) this.#send({ id, ...body });
    };
    if (answer === undefined) reply({ error: { code: METHOD_NOT_FOUND, message: "Method not found" } });
    answer?.then(
      (result) => reply({ result }),
      () => reply({ error: { code: INTERNAL_ERROR, message: "The user could not be asked" } }),
    );
  }

  notify(method: string, params: object): void {
    this.#send({ method, params });
  }

  /** Rejects with a {@link PeerError}. */
  async request(method: string, params: object): Promise<unknown> {
    const id = ++this.#lastId;
    const answered = new Promise<unknown>((resolve) => this.#waiting.set(id, resolve));
    this.#send({ id, method, params });
    const response = await Promise.race([answered, this.agent.exited.then(() => undefined)]);
    this.#waiting.delete(id);
    if (response === undefined) throw new PeerError(`It ended without answering ${method}.`);
    const error = field(response, "error");
    if (error)
      throw new PeerError(`${method}: ${JSON.stringify(error).slice(0, 4096)}`, field(error, "code"));
    return field(response, "result");
  }
}
