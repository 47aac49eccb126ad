/** A reading of both clocks: the wall clock can be set back, and the steady one stands still while a machine sleeps. */
export interface Moment {
  readonly wallMs: number;
  readonly steadyMs: number;
}

/** The present. */
export function moment(): Moment {
  return { wallMs: Date.now(), steadyMs: performance.now() };
}

/** The time since a moment, by whichever clock makes it longer. */
export function elapsedMs({ wallMs, steadyMs }: Moment): number {
  return Math.max(Date.now() - wallMs, performance.now() - steadyMs);
}
