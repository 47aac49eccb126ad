import type { GuestHost } from "./host.js";

const MAX_DELAY_MS = 2 ** 31 - 1;
/** A script that has returned waits for a timer only if it is due sooner than this after its last request. */
const GRACE_MS = 5000;

/** One timeout, interval or sleep. */
export interface Timer {
  readonly kind: "timeout" | "interval" | "sleep";
  readonly handle: number;
  readonly delayMs: number;
  readonly run: () => void;
  /** The request that it waits for, while it is pending. */
  request: number | undefined;
  /** On a clock that only timers advance, so that a replay decides as the first run did. */
  dueMs: number;
  hasFired: boolean;
  hasRef: boolean;
}

/** The timers of a realm. The host keeps the time: each is a request. */
export class Timers {
  readonly #host: GuestHost;
  readonly #byRequest = new Map<number, Timer>();
  readonly #byHandle = new Map<number, Timer>();
  #handles = 0;
  #nowMs = 0;
  #quietSinceMs = 0;

  constructor(host: GuestHost) {
    this.#host = host;
  }

  get size(): number {
    return this.#byRequest.size;
  }

  /** Forgets what a failed job left pending, whose ids mean nothing in the next. */
  reset(): void {
    this.#byRequest.clear();
    this.#byHandle.clear();
  }

  start(kind: Timer["kind"], delay: unknown, run: () => void): Timer {
    const asked = Math.trunc(Number(delay));
    const delayMs = asked > 0 ? Math.min(asked, MAX_DELAY_MS) : 0;
    const handle = ++this.#handles;
    const timer = { kind, handle, delayMs, run, request: undefined, dueMs: 0, hasFired: false, hasRef: true };
    this.restart(timer);
    return timer;
  }

  restart(timer: Timer): void {
    this.clear(timer.handle);
    timer.request = this.#host.request({ kind: "timer", delayMs: timer.delayMs });
    timer.dueMs = this.#nowMs + Math.max(timer.delayMs, 1);
    this.#byRequest.set(timer.request, timer);
    this.#byHandle.set(timer.handle, timer);
  }

  clear(handle: number): void {
    const timer = this.#byHandle.get(handle);
    if (timer === undefined) return;
    this.#byHandle.delete(handle);
    if (timer.request === undefined) return;
    this.#byRequest.delete(timer.request);
    this.#host.cancel(timer.request);
    timer.request = undefined;
  }

  /** Runs the timer that waits for request `id`, if one still does. It throws what the callback throws. */
  fire(id: number): void {
    const timer = this.#byRequest.get(id);
    if (timer === undefined) return;
    this.#byRequest.delete(id);
    timer.request = undefined;
    timer.hasFired = true;
    this.#nowMs = Math.max(this.#nowMs, timer.dueMs);
    timer.run();
    // The callback may have cleared or refreshed its own timer.
    if (timer.request !== undefined || !this.#byHandle.has(timer.handle)) return;
    if (timer.kind === "interval") this.restart(timer);
    else this.#byHandle.delete(timer.handle);
  }

  /** The pending timers, oldest first. */
  pending(): Timer[] {
    return [...this.#byRequest.values()];
  }

  /** Starts the grace period anew. */
  markActivity(): void {
    this.#quietSinceMs = this.#nowMs;
  }

  /** Stops the intervals of a script that has returned. */
  stopIntervals(): void {
    for (const timer of this.#byRequest.values()) {
      if (timer.kind !== "interval") continue;
      this.clear(timer.handle);
      if (timer.hasRef) {
        this.#host.note("An interval was still running when the script returned, and was stopped.");
      }
    }
  }

  /** Whether a script that has returned should wait for some timer other than those in `lost`. */
  isWorthWaiting(lost: ReadonlySet<Timer>): boolean {
    for (const timer of this.#byRequest.values()) {
      if (timer.hasRef && !lost.has(timer) && timer.dueMs - this.#quietSinceMs < GRACE_MS) return true;
    }
    return false;
  }

  /** Cancels every timer, with a note if any outside `lost` may have had work to do. */
  dropAll(lost: ReadonlySet<Timer>): void {
    const pending = this.pending();
    const dropped = pending.filter((timer) => timer.hasRef && !lost.has(timer));
    for (const timer of pending) this.clear(timer.handle);
    if (dropped[0] === undefined) return;
    const which = dropped.length === 1 ? `a timer of ${dropped[0].delayMs} ms` : `${dropped.length} timers`;
    this.#host.note(
      `The script returned with ${which} still pending, so the code that waited there never ran. Await it if it matters.`,
    );
  }
}

/** What `setTimeout` gives: Node's object, which also reads as a number. */
class Timeout {
  readonly #timers: Timers;
  readonly #timer: Timer;

  constructor(timers: Timers, timer: Timer) {
    this.#timers = timers;
    this.#timer = timer;
  }

  ref(): this {
    this.#timer.hasRef = true;
    return this;
  }

  unref(): this {
    this.#timer.hasRef = false;
    return this;
  }

  hasRef(): boolean {
    return this.#timer.hasRef;
  }

  refresh(): this {
    this.#timers.restart(this.#timer);
    return this;
  }

  [Symbol.toPrimitive](): number {
    return this.#timer.handle;
  }
}

/** `setTimeout` and its kin. */
export function timerGlobals(timers: Timers): Record<string, unknown> {
  const set = (kind: Timer["kind"], callback: unknown, delay: unknown, args: unknown[]): Timeout => {
    if (typeof callback !== "function") {
      throw new TypeError("A timer takes a function first. To wait, write: await std.sleep(ms)");
    }
    return new Timeout(
      timers,
      timers.start(kind, delay, () => void Reflect.apply(callback, undefined, args)),
    );
  };
  return {
    setTimeout: (callback: unknown, delay?: unknown, ...args: unknown[]) =>
      set("timeout", callback, delay, args),
    setInterval: (callback: unknown, delay?: unknown, ...args: unknown[]) =>
      set("interval", callback, delay, args),
    clearTimeout: (handle: unknown) => timers.clear(Number(handle)),
    clearInterval: (handle: unknown) => timers.clear(Number(handle)),
  };
}
