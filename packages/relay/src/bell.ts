import { setMaxListeners } from "node:events";

/** A controller for a signal that many loops listen to, which is no leak. */
export function controller(): AbortController {
  const made = new AbortController();
  setMaxListeners(0, made.signal);
  return made;
}

/** Waits for `ms`, or less if `signal` aborts. Never rejects. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Bell().wait(ms, signal);
}

/** How long to wait after this many failures in a row: from a quarter of a second up to 30 s. */
export function backoffMs(failures: number): number {
  return Math.min(30_000, 250 * 2 ** (failures - 1));
}

/** Wakes one loop. A ring that comes while the loop is busy ends its next wait, so none is missed. */
export class Bell {
  #isRung = false;
  #wake: (() => void) | undefined;

  ring(): void {
    this.#isRung = true;
    this.#wake?.();
  }

  /** Resolves at a ring, after `ms`, or when `signal` aborts. */
  async wait(ms: number, signal: AbortSignal): Promise<void> {
    if (!this.#isRung && !signal.aborted) {
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          signal.removeEventListener("abort", wake);
          this.#wake = undefined;
          resolve();
        };
        const timer = setTimeout(wake, ms);
        signal.addEventListener("abort", wake);
        this.#wake = wake;
      });
    }
    this.#isRung = false;
  }
}
