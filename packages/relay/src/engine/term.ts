import { randomUUID } from "node:crypto";
import { controller } from "../bell.js";
import type { Context } from "./context.js";
import type { Reader } from "./records.js";

/** One process's time as the leader. A later term replaces it, which fences off a leader that was only frozen. */
export class Term {
  readonly #channel: string;
  readonly #id = randomUUID();
  readonly #end = controller();
  readonly signal: AbortSignal = this.#end.signal;

  private constructor(channel: string) {
    this.#channel = channel;
  }

  static async begin(context: Context): Promise<Term> {
    const term = new Term(context.channel.name);
    await context.write((tx) => tx.put("term", term.#channel, term.#id));
    return term;
  }

  /** Ends the term, and rejects, if another has begun. */
  async confirm(from: Reader): Promise<void> {
    if ((await from.get("term", this.#channel)) === this.#id) return;
    this.end();
    this.signal.throwIfAborted();
  }

  end(): void {
    this.#end.abort();
  }
}
