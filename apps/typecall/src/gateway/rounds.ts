import { randomBytes } from "node:crypto";
import { isJsonArray, isJsonObject, type Json } from "@typecall/core";
import { ANSWER_WAIT_MS } from "./flight.js";
import type { Slips } from "./slips.js";

const STATE = /^v1\.([\w-]{32})\.(.+)$/;

/** What a question that went out in an `input_required` result is about. */
export type Subject =
  | { readonly kind: "approval"; readonly calls: readonly number[] }
  | { readonly kind: "tool"; readonly question: string };

/** A request that ended with a question, for the client to send again with the answer. */
export interface Parked {
  readonly subject: Subject;
  /** How many questions the request has asked, with this one. */
  readonly round: number;
  /** In epoch milliseconds. */
  readonly askedAt: number;
}

function parkedIn(body: Json | undefined): Parked | undefined {
  if (!isJsonObject(body) || !isJsonObject(body.subject)) return undefined;
  const { calls, question } = body.subject;
  const subject: Subject =
    typeof question === "string"
      ? { kind: "tool", question }
      : { kind: "approval", calls: isJsonArray(calls) ? calls.map(Number) : [] };
  return { subject, round: Number(body.round), askedAt: Number(body.askedAt) };
}

/**
 * One principal's request state for the 2026-07-28 revision. The client gets a random ticket, and what it
 * stands for stays in the store, where any gateway can take it once. So an answer decides only the calls
 * that its question showed.
 */
export class Rounds {
  readonly #tickets: Slips;
  readonly #principal: string;
  #sweepAt = 0;

  constructor(tickets: Slips, principal: string) {
    this.#tickets = tickets;
    this.#principal = principal;
  }

  /** Gives the `requestState` for a question. It names the run, which a late ticket can still resume. */
  async park(run: string, subject: Subject, round: number): Promise<string> {
    if (Date.now() > this.#sweepAt) {
      this.#sweepAt = Date.now() + ANSWER_WAIT_MS;
      await this.#tickets.list();
    }
    const ticket = randomBytes(24).toString("base64url");
    const parked = { subject, round, askedAt: Date.now() };
    await this.#tickets.put(this.#principal, this.#keyOf(ticket, run), parked, ANSWER_WAIT_MS);
    return `v1.${ticket}.${run}`;
  }

  /** The run that `state` names, and its question unless that is unknown, spent or too old. */
  async take(state: string): Promise<{ run: string; parked: Parked | undefined } | undefined> {
    const [, ticket, run] = STATE.exec(state) ?? [];
    if (ticket === undefined || run === undefined || !/^[\w.:-]{1,128}$/.test(run)) return undefined;
    return { run, parked: parkedIn(await this.#tickets.take(this.#keyOf(ticket, run))) };
  }

  #keyOf(ticket: string, run: string): string {
    return `round ${this.#principal} ${run} ${ticket}`;
  }
}
