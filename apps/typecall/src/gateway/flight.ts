import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { type Attendance, isJsonObject, type JsonObject, type RunResult } from "@typecall/core";
import type { Mailbox } from "./post.js";
import { until, within } from "./waiting.js";

/** How long a person has to answer. */
export const ANSWER_WAIT_MS: number = 10 * 60_000;

/** A tool's own question to the user. */
export interface ToolQuestion {
  readonly id: string;
  readonly run: string;
  readonly request: JsonObject;
}

/** One request's stay with a run. The run may outlive it, and a later request may then attend. */
export interface Visit extends Omit<Attendance, "elicit"> {
  /** Aborting it ends the stay and leaves the run going. `signal` ends the run, but only during the stay. */
  readonly stay: AbortSignal;
  /** Gives `undefined`, after ending the stay, to leave the question for the next visit. */
  readonly elicit?:
    | ((request: JsonObject, signal: AbortSignal, question: ToolQuestion) => Promise<JsonObject | undefined>)
    | undefined;
}

/** Where the gateway that drives a run hears of a cancellation or an answer, and where others hear its questions. */
export const ADDRESSES = {
  abort: (run: string): string => `abort ${run}`,
  question: (run: string): string => `question ${run}`,
  answer: (question: string): string => `answer ${question}`,
};

/** A run that this process has started, continued or waits for, and whoever attends it now. */
export class Flight {
  readonly result: Promise<RunResult>;
  readonly #run: string;
  readonly #mailbox: Mailbox;
  readonly #controller = new AbortController();
  readonly #visits = new Set<Visit>();
  readonly #news = new EventEmitter().setMaxListeners(0);
  #stopListening: (() => void) | undefined;

  constructor(
    run: string,
    first: Visit,
    mailbox: Mailbox,
    start: (attendance: Attendance) => Promise<RunResult>,
  ) {
    this.#run = run;
    this.#mailbox = mailbox;
    this.#visits.add(first);
    if (first.signal?.aborted) this.#controller.abort();
    this.result = start({
      signal: this.#controller.signal,
      approve: first.approve,
      executor: first.executor,
      elicit: first.elicit && ((request, signal) => this.#elicit(request, signal)),
      onEvent: (event) => {
        this.hearAborts();
        if (event.type === "waiting") this.#news.emit("waiting");
        for (const visit of this.#visits) visit.onEvent?.(event);
      },
    }).finally(() => {
      this.#stopListening?.();
      this.#stopListening = () => {};
    });
  }

  /** Takes the cancellations that reach other gateways. A flight that only waits must leave them to the driver. */
  hearAborts(): void {
    this.#stopListening ??= this.#mailbox.listen(ADDRESSES.abort(this.#run), () => this.#controller.abort());
  }

  /** The run's result, or `undefined` if the stay ends, or the run starts to wait in place, before that. */
  async attend(visit: Visit): Promise<RunResult | undefined> {
    const abort = (): void => this.#controller.abort();
    if (visit.signal?.aborted) abort();
    visit.signal?.addEventListener("abort", abort);
    this.#visits.add(visit);
    this.#news.emit("visit");
    try {
      return await within(undefined, [visit.stay], ({ signal }) => {
        const waiting = once(this.#news, "waiting", { signal }).then(() => undefined);
        return until(Promise.race([this.result, waiting]), signal);
      });
    } finally {
      this.#visits.delete(visit);
      visit.signal?.removeEventListener("abort", abort);
    }
  }

  #elicit(request: JsonObject, needed: AbortSignal): Promise<JsonObject> {
    const question = { id: randomUUID(), run: this.#run, request };
    return within(ANSWER_WAIT_MS, [needed], async ({ signal }) => {
      const mailed = new Promise<JsonObject>((resolve) => {
        const stop = this.#mailbox.listen(ADDRESSES.answer(question.id), (answer) =>
          resolve(isJsonObject(answer) ? answer : { action: "cancel" }),
        );
        if (signal.aborted) stop();
        else signal.addEventListener("abort", stop);
      });
      while (!signal.aborted) {
        const elicit = [...this.#visits].findLast((visit) => visit.elicit && !visit.stay.aborted)?.elicit;
        const next = elicit?.(request, signal, question) ?? this.#offerUntilVisit(question, signal);
        // A client that fails to ask has given no answer, which the tool is told.
        const answer = await until(Promise.race([mailed, next.catch(() => ({ action: "cancel" }))]), signal);
        if (answer !== undefined) return answer;
      }
      return { action: "cancel" };
    });
  }

  /** The next request may reach another gateway, which then asks. */
  async #offerUntilVisit({ id, request }: ToolQuestion, signal: AbortSignal): Promise<undefined> {
    const offer = this.#mailbox.send(ADDRESSES.question(this.#run), { id, request }, ANSWER_WAIT_MS);
    try {
      await once(this.#news, "visit", { signal });
      return undefined;
    } finally {
      void offer.then((withdraw) => withdraw());
    }
  }
}
