import { randomBytes, randomUUID } from "node:crypto";
import { createRequestStateCodec, type ServerContext } from "@modelcontextprotocol/server";
import type { JsonObject } from "@typecall/core";
import { ANSWER_WAIT_MS } from "./runs.js";

const MAX_PARKED = 1000;

/** What a question that went out in an `input_required` result is about. */
export type Subject =
  | { readonly kind: "approval"; readonly calls: readonly number[] }
  | { readonly kind: "tool"; readonly answer: (result: JsonObject) => void };

/** A request that ended with a question, for the client to send again with the answer. */
export interface Parked {
  readonly run: string;
  readonly subject: Subject;
  /** How many questions the request has asked, with this one. */
  readonly round: number;
  readonly askedAt: number;
}

interface Ticket {
  readonly id: string;
  readonly run: string;
}

/**
 * Request state for the 2026-07-28 revision. The client gets a signed ticket, and what it stands for stays
 * here and can be taken once. So an answer decides only the calls that its question showed.
 */
export class Rounds {
  // A late ticket must still verify, so that its run can be named in the reply. Its answer no longer counts.
  readonly #codec = createRequestStateCodec<Ticket>({ key: randomBytes(32), ttlSeconds: 30 * 24 * 3600 });
  readonly #parked = new Map<string, Parked>();

  /** Gives the `requestState` for a question. Past the limit, the oldest question is forgotten. */
  park(parked: Omit<Parked, "askedAt">): Promise<string> {
    const id = randomUUID();
    this.#parked.set(id, { ...parked, askedAt: performance.now() });
    const [oldest] = this.#parked.keys();
    if (this.#parked.size > MAX_PARKED && oldest !== undefined) this.#parked.delete(oldest);
    return this.#codec.mint({ id, run: parked.run });
  }

  /** The run that `state` names, and its question unless that is spent or too old. Rejects if it is not ours. */
  async take(state: string, context: ServerContext): Promise<{ run: string; parked: Parked | undefined }> {
    const { id, run } = await this.#codec.verify(state, context);
    const parked = this.#parked.get(id);
    this.#parked.delete(id);
    return {
      run,
      parked: parked && performance.now() - parked.askedAt < ANSWER_WAIT_MS ? parked : undefined,
    };
  }
}
