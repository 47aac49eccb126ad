import { setTimeout as sleep } from "node:timers/promises";
import { type Decision, type Runtime, TypecallError, type WaitingCall } from "@typecall/core";
import { ANSWER_WAIT_MS } from "./flight.js";
import type { Gateway } from "./gateway.js";
import { until, within } from "./waiting.js";

/** How often an open question looks for a decision that was made elsewhere. */
const POLL_MS = 500;
/** How long other gateways take a question for open after the one that asked it last said so. */
const MARK_MS = 15_000;

/** Records a person's answer on exactly the calls that they saw. Gives `false` if those no longer wait. */
export async function record(
  runtime: Runtime,
  run: string,
  decision: Decision,
  calls: readonly number[],
): Promise<boolean> {
  try {
    await runtime.decide(run, decision, calls);
    return true;
  } catch (error) {
    if (TypecallError.is(error) && error.code === "nothing_to_decide") return false;
    throw error;
  }
}

/**
 * The approvals that one connection has put to its user. A question outlasts the request that raised it, so
 * a person who is slow to answer neither times the client out nor is asked twice.
 */
export class OpenQuestions {
  readonly #gateway: Gateway;
  readonly #runtime: Runtime;
  readonly #session: string | undefined;
  readonly #open = new Map<string, Promise<boolean>>();

  /** With a `session`, that holds across the gateways that serve it. */
  constructor(gateway: Gateway, session: string | undefined) {
    this.#gateway = gateway;
    this.#runtime = gateway.assembly.typecall.runtime;
    this.#session = session;
  }

  /** Whether the calls were decided, here or elsewhere. `ask` is not called while the run has a question open. */
  settle(
    run: string,
    calls: readonly WaitingCall[],
    ask: (signal: AbortSignal) => Promise<Decision | undefined>,
  ): Promise<boolean> {
    const ids = calls.map(({ id }) => id);
    const key = `${run} ${ids.join()}`;
    let question = this.#open.get(key);
    if (question === undefined) {
      question = within(ANSWER_WAIT_MS, [this.#gateway.leaving], async ({ signal }) => {
        const asking = this.#alone(`${run} ${ids[0]}`, signal, async () => {
          if (!(await this.#stillWait(run, ids))) return true;
          const decision = await ask(signal);
          if (decision !== undefined) await record(this.#runtime, run, decision, ids);
          return decision !== undefined;
        });
        return (
          (await until(Promise.race([asking, this.#decidedElsewhere(run, ids, signal)]), signal)) ?? false
        );
      })
        // A client that cannot ask, or a store that cannot record, leaves the run paused, which loses nothing.
        .catch(() => false)
        .finally(() => this.#open.delete(key));
      this.#open.set(key, question);
    }
    return question;
  }

  /** Runs `work` once no other gateway has this question open in the same session. */
  async #alone(question: string, signal: AbortSignal, work: () => Promise<boolean>): Promise<boolean> {
    if (this.#session === undefined) return work();
    const { tickets, assembly } = this.#gateway;
    const key = `asking ${assembly.principal} ${this.#session} ${question}`;
    while (!(await tickets.reserve(key, MARK_MS))) await sleep(POLL_MS, undefined, { signal });
    // At worst, a mark that is lost has the question asked twice, and one that stays delays it.
    const renew = (): void => void tickets.put(assembly.principal, key, null, MARK_MS).catch(() => {});
    const renewal = setInterval(renew, MARK_MS / 3);
    try {
      return await work();
    } finally {
      clearInterval(renewal);
      await tickets.remove(key).catch(() => {});
    }
  }

  async #stillWait(run: string, ids: readonly number[]): Promise<boolean> {
    const { waiting = [] } = await this.#runtime.result(run);
    return ids.every((id) => waiting.some((call) => call.id === id));
  }

  async #decidedElsewhere(run: string, ids: readonly number[], signal: AbortSignal): Promise<true> {
    do await sleep(POLL_MS, undefined, { signal });
    while (await this.#stillWait(run, ids));
    return true;
  }
}
