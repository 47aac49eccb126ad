import { EventEmitter, once } from "node:events";
import {
  type Attendance,
  createRunId,
  type JsonObject,
  type RunOptions,
  type RunResult,
  type Runtime,
  TypecallError,
} from "@typecall/core";
import { until, within } from "./waiting.js";

/** How long a person has to answer. */
export const ANSWER_WAIT_MS: number = 10 * 60_000;

/** One request's stay with a run. The run may outlive it, and a later request may then attend. */
export interface Visit extends Omit<Attendance, "elicit"> {
  /** Aborting it ends the stay and leaves the run going. `signal` ends the run, but only during the stay. */
  readonly stay: AbortSignal;
  /** Gives `undefined`, after ending the stay, to leave the question for the next visit. */
  readonly elicit?:
    | ((request: JsonObject, signal: AbortSignal, run: string) => Promise<JsonObject | undefined>)
    | undefined;
}

/** A run that this process has started or continued, and whoever attends it now. */
class Flight {
  readonly result: Promise<RunResult>;
  readonly #run: string;
  readonly #controller = new AbortController();
  readonly #visits = new Set<Visit>();
  readonly #news = new EventEmitter().setMaxListeners(0);

  constructor(run: string, first: Visit, start: (attendance: Attendance) => Promise<RunResult>) {
    this.#run = run;
    this.#visits.add(first);
    if (first.signal?.aborted) this.#controller.abort();
    this.result = start({
      signal: this.#controller.signal,
      approve: first.approve,
      executor: first.executor,
      elicit: first.elicit && ((request, signal) => this.#elicit(request, signal)),
      onEvent: (event) => {
        if (event.type === "waiting") this.#news.emit("waiting");
        for (const visit of this.#visits) visit.onEvent?.(event);
      },
    });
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
    return within(ANSWER_WAIT_MS, [needed], async ({ signal }) => {
      while (!signal.aborted) {
        const elicit = [...this.#visits].findLast((visit) => visit.elicit && !visit.stay.aborted)?.elicit;
        const next =
          elicit?.(request, signal, this.#run) ?? once(this.#news, "visit", { signal }).then(() => undefined);
        // A client that fails to ask has given no answer, which the tool is told.
        const answer = await until(
          next.catch(() => ({ action: "cancel" })),
          signal,
        );
        if (answer !== undefined) return answer;
      }
      return { action: "cancel" };
    });
  }
}

/** Lets runs outlive the requests that start them. The runtime's own limits bound how many there are. */
export class Runs {
  readonly #runtime: Runtime;
  readonly #flights = new Map<string, Flight>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Starts a run, and gives its result as it stands when the visit ends. */
  async start(code: string, options: RunOptions, visit: Visit): Promise<RunResult> {
    const { id = createRunId() } = options;
    if (this.#flights.has(id)) throw new TypecallError("run_exists", `Run ${id} is under way. Resume it.`);
    const flight = this.#launch(id, visit, (attendance) =>
      this.#runtime.run(code, { ...options, ...attendance, id }),
    );
    return (await flight.attend(visit)) ?? this.#standing(id);
  }

  /** The same for a run that exists, wherever it was started. */
  async resume(run: string, visit: Visit): Promise<RunResult> {
    const standing = await this.#standing(run);
    if (standing.waiting !== undefined && visit.approve === undefined && !standing.interrupted)
      return standing;
    const flight =
      this.#flights.get(run) ??
      this.#launch(run, visit, (attendance) => this.#runtime.resume(run, attendance));
    const result = await flight.attend(visit);
    if (result !== undefined) return result;
    const latest = await this.#standing(run);
    // The journal says "paused" until the replay has made its first record.
    const isReplaying = latest.status === "paused" && latest.waiting === undefined;
    return isReplaying ? { ...latest, status: "running" } : latest;
  }

  #launch(run: string, visit: Visit, start: (attendance: Attendance) => Promise<RunResult>): Flight {
    const flight = new Flight(run, visit, start);
    const forget = (): void => void this.#flights.delete(run);
    this.#flights.set(run, flight);
    flight.result.then(forget, forget);
    return flight;
  }

  async #standing(run: string): Promise<RunResult> {
    const isInFlight = this.#flights.has(run);
    try {
      return await this.#runtime.result(run);
    } catch (error) {
      // A run is recorded a moment after it starts.
      if (isInFlight && TypecallError.is(error) && error.code === "run_not_found")
        return { run, status: "running", logs: [], diagnostics: [], calls: [] };
      throw error;
    }
  }
}
