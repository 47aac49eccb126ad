import type { ActivityInterceptorsFactory } from "@temporalio/worker";
import { backoffMs, pause } from "../bell.js";
import { LocalAttempt } from "../local-attempt.js";
import type { Link } from "./link.js";
import type { Assignment } from "./protocol.js";

/** What the SDK knows of a running activity. */
export type Activity = Parameters<ActivityInterceptorsFactory>[0];

/** A cancellation reaches an activity only in the answer to a heartbeat, so this is how long `/stop` may take. */
export const BEAT_MS = 1000;

/** An attempt that is one try at an activity. Call {@link ActivityAttempt.end} when it is over. */
export class ActivityAttempt extends LocalAttempt {
  /** Where the job goes next, if the handler has said. */
  destination: string | undefined;
  readonly #activity: Activity;
  readonly #link: Link;
  readonly #onWait: () => void;
  readonly #over = new AbortController();
  #isListening = false;

  constructor(assignment: Assignment, activity: Activity, link: Link, onWait: () => void) {
    const { id, conversation, timeoutMs, machine, leaseMs, attempts = 0 } = assignment;
    // The checks at each `leaseMs` matter only if a signal cannot get through.
    super({ id, conversation, timeoutMs, machine }, attempts + activity.info.attempt, leaseMs);
    this.#activity = activity;
    this.#link = link;
    this.#onWait = onWait;
    const stop = (): void =>
      this.abort(activity.cancellationDetails?.cancelRequested ? "cancelled" : "interrupted");
    if (activity.cancellationSignal.aborted) stop();
    activity.cancellationSignal.addEventListener("abort", stop, { signal: this.#over.signal });
    void this.#beat(leaseMs);
  }

  moveTo(machine: string): void {
    this.destination = machine;
  }

  override until<T>(check: () => Promise<T | undefined>): Promise<T> {
    return super.until(async () => {
      const value = await check();
      if (value !== undefined) return value;
      if (!this.#isListening) void this.#listen();
      this.#onWait();
      return undefined;
    });
  }

  end(): void {
    this.stopClock();
    this.#over.abort();
  }

  async #beat(leaseMs: number): Promise<void> {
    const { signal } = this.#over;
    for (let beatAt = performance.now(); !signal.aborted; ) {
      await pause(Math.min(BEAT_MS, leaseMs / 6), signal);
      const silentMs = performance.now() - beatAt;
      // A process that was frozen knows by its own clock, sooner than Temporal could tell it, that the job is gone.
      if (silentMs > leaseMs) this.abort("interrupted");
      // A job that waits hears of a cancellation through its update, and may wait for a day.
      if (signal.aborted || (this.isWaiting && silentMs < leaseMs / 4)) continue;
      this.#activity.heartbeat();
      beatAt = performance.now();
    }
  }

  /** Passes the workflow's signals on, from the first wait until the attempt is over. */
  async #listen(): Promise<void> {
    this.#isListening = true;
    const { signal } = this.#over;
    const { id, conversation } = this.job;
    for (let heard = 0, failures = 0; !signal.aborted; ) {
      try {
        const news = await this.#link.listen(conversation, id, heard, this.#activity.info.activityId, signal);
        if (typeof news === "string") return this.abort(news === "cancelled" ? "cancelled" : "interrupted");
        heard = news;
        failures = 0;
        this.notify();
      } catch {
        // The relay reports an outage, and the wait goes on checking by itself meanwhile.
        await pause(backoffMs(++failures), signal);
      }
    }
  }
}
