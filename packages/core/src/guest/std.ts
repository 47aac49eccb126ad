import { parseCsv } from "./csv-parse.js";
import { stringifyCsv } from "./csv-stringify.js";
import type { GuestHost } from "./host.js";
import { isIterable, isThenable } from "./values.js";

const DEFAULT_CONCURRENCY = 8;

/** Results keep the order of `items`. After a failure no further item is started. */
async function map(
  items: unknown,
  fn: unknown,
  options?: { concurrency?: unknown } | number,
): Promise<unknown[]> {
  if (isThenable(items))
    throw new TypeError("std.map was given a promise for its items: an await is missing.");
  if (!isIterable(items) || typeof fn !== "function") {
    throw new TypeError("std.map takes a list and a function: std.map(items, fn, { concurrency }).");
  }
  const concurrency = (typeof options === "number" ? options : options?.concurrency) ?? DEFAULT_CONCURRENCY;
  if (typeof concurrency !== "number" || !(concurrency >= 1)) {
    throw new RangeError("The concurrency of std.map must be a number, at least 1.");
  }
  const list = [...items];
  const results = list.map((): unknown => undefined);
  let next = 0;
  const work = async (): Promise<void> => {
    while (next < list.length) {
      const index = next++;
      try {
        results[index] = await Reflect.apply(fn, undefined, [list[index], index]);
      } catch (error) {
        next = list.length;
        throw error;
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, list.length) }, work));
  return results;
}

/** The `std` global. */
export function createStd(host: GuestHost, sleep: (delay: unknown) => Promise<void>): object {
  return {
    sleep,
    map,
    csv: {
      parse: (text: unknown, options?: object) =>
        parseCsv(text, options ?? {}, (remark) => host.note(remark)),
      stringify: (rows: unknown, options?: object) => stringifyCsv(rows, options ?? {}),
    },
  };
}
