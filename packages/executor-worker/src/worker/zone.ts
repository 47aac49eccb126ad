import { Cache } from "./cache.js";

const DAY_MS = 86_400_000;
const MAX_TIME_MS = 8.64e15;
const MAX_DATE_CHARS = 1000;
const ISO_DATE = /^(?:\d{4}|[+-]\d{6})(?:-\d\d){0,2}$/;
const ISO_LOCAL_TIME = /^[\d+-]+T[\d:.]+$/i;
const NAMES_ITS_ZONE = /(?<![a-z])(?:z|utc?|gmt|[ecmp][sd]t)(?![a-z])|:\d+(?:\.\d+)?\s*(?:[ap]m\s*)?[+-]\d/i;

/** The rules of a time zone. A thread cannot have a zone of its own, so they come from `Intl`. */
class Zone {
  readonly #format: Intl.DateTimeFormat | undefined;
  readonly #days = new Cache<number, number>(20_000);

  constructor(timeZone: string) {
    this.#format =
      timeZone === "UTC"
        ? undefined
        : new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  }

  /** What to add to an instant to get the time on the wall. */
  offsetMs(epochMs: number): number {
    if (this.#format === undefined) return 0;
    const day = Math.floor(epochMs / DAY_MS);
    const atStart = this.#days.get(day, () => this.#lookUp(day * DAY_MS));
    const atEnd = this.#days.get(day + 1, () => this.#lookUp((day + 1) * DAY_MS));
    return atStart === atEnd ? atStart : this.#lookUp(epochMs);
  }

  /** The instant of a wall time. One that is skipped or repeated is read with the earlier offset. */
  fromLocal(wallMs: number): number {
    if (!Number.isFinite(wallMs)) return Number.NaN;
    const earlier = this.offsetMs(wallMs - DAY_MS);
    if (this.offsetMs(wallMs - earlier) === earlier) return wallMs - earlier;
    const later = this.offsetMs(wallMs + DAY_MS);
    return wallMs - (this.offsetMs(wallMs - later) === later ? later : earlier);
  }

  /** `Date.parse`, as Node would answer in this zone. */
  parse(text: string): number {
    const asIs = text.length > MAX_DATE_CHARS ? Number.NaN : Date.parse(text);
    if (Number.isNaN(asIs) || NAMES_ITS_ZONE.test(text.replace(/\(.*\)/, ""))) return asIs;
    if (ISO_DATE.test(text) && !/^\d{4}-(?:00|1[3-9]|[2-9]\d)/.test(text)) return asIs;
    return this.fromLocal(Date.parse(ISO_LOCAL_TIME.test(text) ? `${text}Z` : `${text} Z`));
  }

  #lookUp(epochMs: number): number {
    const text = this.#format?.format(Math.min(Math.max(epochMs, -MAX_TIME_MS), MAX_TIME_MS)) ?? "";
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(text) ?? [];
    return (sign === "-" ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  }
}

const zones = new Cache<string, Zone>(8);

/** Throws a `RangeError` for an unknown zone. */
export function zoneOf(timeZone: string): Zone {
  return zones.get(timeZone, () => new Zone(timeZone));
}
