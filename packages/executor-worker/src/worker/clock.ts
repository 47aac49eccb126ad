import type { ClockReading } from "@typecall/core";

/** After this many different readings in one turn, the script is watching the clock in a loop. */
const EXACT_READINGS = 100;
const COARSENING = 1.03;
const MAX_STEP_MS = 50;

/** A clock's place, as plain data that can move between threads. */
export interface ClockState {
  /** The recorded readings that are left, next last. */
  readonly recorded: [epochMs: number, count: number][];
  lastMs: number;
}

export function createClockState(recorded: readonly ClockReading[]): ClockState {
  const left = recorded.filter(([, count]) => count > 0);
  return {
    recorded: left.map(([epochMs, count]): [number, number] => [epochMs, count]).reverse(),
    lastMs: 0,
  };
}

/** Gives recorded readings, then real ones. Under a busy-wait it ticks less often, to keep the record short. */
export class Clock {
  readonly #state: ClockState;
  #readings: [epochMs: number, count: number][] = [];
  #ticks = 0;

  constructor(state: ClockState) {
    this.#state = state;
  }

  beginTurn(): void {
    this.#ticks = 0;
  }

  now(): number {
    const state = this.#state;
    const recorded = state.recorded.at(-1);
    if (recorded !== undefined) {
      if (--recorded[1] <= 0) state.recorded.pop();
      return recorded[0];
    }
    const real = Date.now();
    const stepMs =
      this.#ticks < EXACT_READINGS ? 1 : Math.min(COARSENING ** (this.#ticks - EXACT_READINGS), MAX_STEP_MS);
    if (Math.abs(real - state.lastMs) >= stepMs) {
      state.lastMs = real;
      this.#ticks++;
    }
    const last = this.#readings.at(-1);
    if (last?.[0] === state.lastMs) last[1]++;
    else this.#readings.push([state.lastMs, 1]);
    return state.lastMs;
  }

  /** The real readings since the last call, if there were any. */
  takeReadings(): readonly ClockReading[] | undefined {
    const readings = this.#readings;
    if (readings.length === 0) return undefined;
    this.#readings = [];
    return readings;
  }
}
