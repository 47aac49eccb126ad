import { ask, define, host } from "./host.js";

/** The forms that QuickJS and V8 read alike, whatever the zone. Days past 28 may be out of range. */
const PLAIN_ISO =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])(?:T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z)?$/;
const UNITS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"] as const;
const ZONE_NAME = JSON.stringify([[], { timeZoneName: "long" }]);

const NativeDate = Date;
const { parse: parseIso, UTC: utc, now } = Date;

function parse(input: unknown): number {
  const text = String(input);
  return PLAIN_ISO.test(text) ? parseIso(text) : Number(host.parseDate(text));
}

function timeOf(args: readonly unknown[]): unknown {
  if (args.length === 0) return now();
  if (args.length > 1) return host.fromLocalTime(Number(Reflect.apply(utc, undefined, args)));
  const [value] = args;
  return typeof value === "string" || Array.isArray(value) ? parse(value) : value;
}

function wallTimeOf(date: Date): number {
  const wall = new NativeDate(0);
  wall.setUTCFullYear(date.getFullYear(), date.getMonth(), date.getDate());
  return wall.setUTCHours(date.getHours(), date.getMinutes(), date.getSeconds(), date.getMilliseconds());
}

function withZoneName(name: "toString" | "toTimeString"): (this: Date) => string {
  const native: (this: Date) => string = Reflect.get(NativeDate.prototype, name);
  return function () {
    const text = native.call(this);
    if (Number.isNaN(this.getTime())) return text;
    const parts = ask<Intl.DateTimeFormatPart[]>(
      "formatter",
      "DateTimeFormat",
      ZONE_NAME,
      "formatToParts",
      this.getTime(),
    );
    return `${text} (${parts.find(({ type }) => type === "timeZoneName")?.value})`;
  };
}

/**
 * Makes `Date` read and print as Node's does, and defines `performance` over the same clock. QuickJS parses
 * fewer forms, and turns a wall time near a change of offset into the wrong instant.
 */
export function installDate(): void {
  const NodeDate = function (...args: unknown[]): unknown {
    if (new.target === undefined) return new NativeDate().toString();
    return Reflect.construct(NativeDate, [timeOf(args)], new.target);
  };
  Object.defineProperties(NodeDate, {
    name: { value: "Date" },
    length: { value: NativeDate.length },
    prototype: { value: NativeDate.prototype, writable: false },
  });
  define(NodeDate, { now, parse, UTC: utc });
  define(NativeDate.prototype, {
    constructor: NodeDate,
    toString: withZoneName("toString"),
    toTimeString: withZoneName("toTimeString"),
  });
  for (const unit of UNITS) {
    const setInUtc: (...args: never) => number = Reflect.get(NativeDate.prototype, `setUTC${unit}`);
    define(NativeDate.prototype, {
      [`set${unit}`](this: Date, ...args: unknown[]): number {
        const wallMs = Number(Reflect.apply(setInUtc, new NativeDate(wallTimeOf(this)), args));
        return this.setTime(Number(host.fromLocalTime(wallMs)));
      },
    });
  }

  let origin: number | undefined;
  const performance = {
    now(): number {
      const time = now();
      origin ??= time;
      return time - origin;
    },
    get timeOrigin(): number {
      origin ??= now();
      return origin;
    },
  };
  define(globalThis, { Date: NodeDate, performance });
}
