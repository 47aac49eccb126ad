import { setTimeout as sleep } from "node:timers/promises";
import { type Decision, type Runtime, TypecallError, type WaitingCall } from "@typecall/core";
import { ANSWER_WAIT_MS } from "./runs.js";
import { until, within } from "./waiting.js";

/** How often an open question looks for a decision that was made elsewhere. */
const POLL_MS = 500;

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
  readonly #runtime: Runtime;
  readonly #open = new Map<string, Promise<boolean>>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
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
      question = within(ANSWER_WAIT_MS, [], async ({ signal }) => {
        const decision = await until(
          Promise.race([ask(signal), this.#decidedElsewhere(run, ids, signal)]),
          signal,
        );
        if (decision === undefined) return false;
        if (decision !== "elsewhere") await record(this.#runtime, run, decision, ids);
        return true;
      })
        // A client that cannot ask, or a store that cannot record, leaves the run paused, which loses nothing.
        .catch(() => false)
        .finally(() => this.#open.delete(key));
      this.#open.set(key, question);
    }
    return question;
  }

  async #decidedElsewhere(run: string, ids: readonly number[], signal: AbortSignal): Promise<"elsewhere"> {
    for (;;) {
      await sleep(POLL_MS, undefined, { signal });
      const { waiting = [] } = await this.#runtime.result(run);
      if (!ids.every((id) => waiting.some((call) => call.id === id))) return "elsewhere";
    }
  }
}
