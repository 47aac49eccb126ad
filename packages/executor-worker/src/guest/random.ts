import { define } from "./host.js";

const MAX_RANDOM_BYTES = 65_536;
const WARM_UP_ROUNDS = 16;

/** Defines `Math.random` and `crypto` over one sfc32 generator, and gives the function that seeds it. */
export function installRandom(): (seed: string) => void {
  let [a, b, c, counter] = [0, 0, 0, 0];
  /** Most scripts draw nothing, so a seed is only taken in by the first draw. */
  let unusedSeed: string | undefined;

  function takeSeed(seed: string): void {
    unusedSeed = undefined;
    const word = (index: number): number => Number.parseInt(seed.slice(index * 8, index * 8 + 8), 16) | 0;
    [a, b, c, counter] = [word(0), word(1), word(2), word(3)];
    for (let round = 0; round < WARM_UP_ROUNDS; round++) next();
  }

  function next(): number {
    if (unusedSeed !== undefined) takeSeed(unusedSeed);
    const word = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + word) | 0;
    return word >>> 0;
  }

  function getRandomValues(array: unknown): unknown {
    if (!ArrayBuffer.isView(array) || /Float|DataView/.test(array.constructor.name)) {
      throw new DOMException("The data argument must be an integer-type TypedArray", "TypeMismatchError");
    }
    if (array.byteLength > MAX_RANDOM_BYTES) {
      throw new DOMException("The requested length exceeds 65,536 bytes", "QuotaExceededError");
    }
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let index = 0; index < bytes.length; index++) bytes[index] = next();
    return array;
  }

  function randomUUID(): string {
    return "xxxxxxxx-xxxx-4xxx-vxxx-xxxxxxxxxxxx".replace(/[xv]/g, (slot) =>
      (slot === "x" ? next() & 15 : 8 + (next() & 3)).toString(16),
    );
  }

  define(Math, { random: () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53 });
  define(globalThis, { crypto: { getRandomValues, randomUUID } });
  return (seed) => {
    unusedSeed = seed;
  };
}
