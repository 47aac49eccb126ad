import { defineClasses } from "./host.js";

type AbortEvent = {
  readonly type: "abort";
  readonly target: AbortSignal;
  readonly currentTarget: AbortSignal;
};
type Listener = ((event: AbortEvent) => void) | { handleEvent(event: AbortEvent): void };

let abort: (signal: AbortSignal, reason: unknown) => void;
let startTimer: typeof setTimeout;

class AbortSignal {
  declare onabort: ((event: AbortEvent) => void) | null;
  readonly #listeners = new Set<Listener>();
  #reason: unknown;

  static {
    Object.defineProperty(this.prototype, "onabort", { value: null, writable: true });
    abort = (signal, reason = new DOMException("This operation was aborted", "AbortError")) => {
      if (signal.aborted) return;
      signal.#reason = reason;
      const event = { type: "abort", target: signal, currentTarget: signal } as const;
      for (const listener of [signal.onabort ?? [], ...signal.#listeners].flat()) {
        try {
          if (typeof listener === "function") listener.call(signal, event);
          else listener.handleEvent(event);
        } catch (error) {
          // As in Node, a listener's error is uncaught, and does not reach the caller of abort().
          queueMicrotask(() => {
            throw error;
          });
        }
      }
    };
  }

  static abort(reason?: unknown): AbortSignal {
    const signal = new AbortSignal();
    abort(signal, reason);
    return signal;
  }

  static timeout(delayMs: number): AbortSignal {
    const signal = new AbortSignal();
    const expire = (): void =>
      abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError"));
    startTimer(expire, delayMs).unref();
    return signal;
  }

  static any(sources: Iterable<AbortSignal>): AbortSignal {
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.aborted) abort(signal, source.reason);
      else source.addEventListener("abort", () => abort(signal, source.reason));
    }
    return signal;
  }

  get aborted(): boolean {
    return this.#reason !== undefined;
  }

  get reason(): unknown {
    return this.#reason;
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.#reason;
  }

  addEventListener(type: string, listener: Listener | null): void {
    if (type === "abort" && listener) this.#listeners.add(listener);
  }

  removeEventListener(type: string, listener: Listener): void {
    if (type === "abort") this.#listeners.delete(listener);
  }
}

class AbortController {
  readonly #signal = new AbortSignal();

  get signal(): AbortSignal {
    return this.#signal;
  }

  abort(reason?: unknown): void {
    abort(this.#signal, reason);
  }
}

/** Defines `AbortController` and `AbortSignal`, once the timers exist. */
export function installAbort(): void {
  startTimer = setTimeout;
  defineClasses({ AbortController, AbortSignal });
}
