import {
  type Attendance,
  createRunId,
  isJsonObject,
  type Json,
  type RunOptions,
  type RunResult,
  type Runtime,
  TypecallError,
} from "@typecall/core";
import { ADDRESSES, ANSWER_WAIT_MS, Flight, type Visit } from "./flight.js";
import type { Mailbox } from "./post.js";
import { within } from "./waiting.js";

/** A wait for another process's run is made of steps this long, so that it ends soon after its request does. */
const WATCH_MS = 1000;

function isDrivenElsewhere({ status, interrupted, waiting }: RunResult): boolean {
  return status === "running" && !interrupted && waiting === undefined;
}

/** Lets runs outlive the requests that start them. The runtime's own limits bound how many there are. */
export class Runs {
  readonly #runtime: Runtime;
  readonly #mailbox: Mailbox;
  readonly #handOver: AbortSignal | undefined;
  readonly #flights = new Map<string, Flight>();

  /** Aborting `handOver` stops the runs and leaves them for another process to resume. */
  constructor(runtime: Runtime, mailbox: Mailbox, handOver?: AbortSignal) {
    this.#runtime = runtime;
    this.#mailbox = mailbox;
    this.#handOver = handOver;
  }

  get isIdle(): boolean {
    return this.#flights.size === 0;
  }

  /** Starts a run, and gives its result as it stands when the visit ends. */
  async start(code: string, options: RunOptions, visit: Visit): Promise<RunResult> {
    const { id = createRunId() } = options;
    if (this.#flights.has(id)) throw new TypecallError("run_exists", `Run ${id} is under way. Resume it.`);
    const flight = this.#launch(id, visit, (attendance) =>
      this.#runtime.run(code, { ...options, ...attendance, id }),
    );
    flight.hearAborts();
    return (await flight.attend(visit)) ?? this.#standing(id);
  }

  /** The same for a run that exists, wherever it was started. */
  async resume(run: string, visit: Visit): Promise<RunResult> {
    const standing = await this.#standing(run);
    if (standing.waiting !== undefined && visit.approve === undefined && !standing.interrupted)
      return standing;
    const stopAsking =
      visit.elicit &&
      this.#mailbox.listen(ADDRESSES.question(run), (body) => void this.#ask(run, body, visit));
    const result = await this.#follow(standing, visit).finally(stopAsking);
    if (result !== undefined) return result;
    const latest = await this.#standing(run);
    // The journal says "paused" until the replay has made its first record.
    const isReplaying = latest.status === "paused" && latest.waiting === undefined;
    return isReplaying ? { ...latest, status: "running" } : latest;
  }

  async #follow(standing: RunResult, visit: Visit): Promise<RunResult | undefined> {
    const { run } = standing;
    for (let known = standing; ; ) {
      let flight = this.#flights.get(run);
      if (flight === undefined) {
        flight = this.#launch(run, visit, (attendance) =>
          this.#runtime.resume(run, { ...attendance, waitMs: WATCH_MS }),
        );
        if (known.status !== "running" || known.interrupted) flight.hearAborts();
      }
      const result = await flight.attend(visit);
      const isLeaving = (visit.handOver ?? this.#handOver)?.aborted;
      if (result === undefined || !isDrivenElsewhere(result) || isLeaving) return result;
      if (visit.signal?.aborted) {
        await this.#mailbox.send(ADDRESSES.abort(run), null);
        return result;
      }
      known = result;
    }
  }

  /** Puts to this visit's client what a tool asks in a run that another gateway drives. */
  async #ask(run: string, body: Json, visit: Visit): Promise<void> {
    if (!isJsonObject(body) || typeof body.id !== "string" || !isJsonObject(body.request)) return;
    const { id, request } = body;
    const answer = await within(ANSWER_WAIT_MS, [visit.signal], async ({ signal }) =>
      visit.stay.aborted ? undefined : visit.elicit?.(request, signal, { id, run, request }),
    ).catch(() => ({ action: "cancel" }));
    if (answer === undefined) await this.#mailbox.send(ADDRESSES.question(run), body, ANSWER_WAIT_MS);
    else await this.#mailbox.send(ADDRESSES.answer(id), answer);
  }

  #launch(run: string, visit: Visit, start: (attendance: Attendance) => Promise<RunResult>): Flight {
    const flight = new Flight(run, visit, this.#mailbox, (attendance) =>
      start({ ...attendance, handOver: visit.handOver ?? this.#handOver }),
    );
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
