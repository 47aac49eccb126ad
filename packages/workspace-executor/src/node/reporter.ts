import { type ExecutionListener, type Job, type Json, parseJson, type Request } from "@typecall/core";
import { Breach, GARBLED } from "./failures.js";
import type { Frame } from "./frames.js";

const MAX_PENDING_REQUESTS = 10_000;
const MAX_CLOCK_READINGS = 10_000;
const MAX_NOTES = 20;
const MAX_TEXT_CHARS = 4000;
const MAX_IMAGE_CHARS = 7_000_000;
const JSON_DISPLAYS = { count: 100, chars: 1_000_000, depth: 200 };

/** At most `maxChars` of `text`, with no half of a character at the end. */
export function headOf(text: string, maxChars = MAX_TEXT_CHARS): string {
  return text.slice(0, maxChars).replace(/\p{Surrogate}$/u, "");
}

function fitsDepth(value: Json, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((member: Json) => fitsDepth(member, depth - 1));
}

/** Passes one job's frames to its listener, within limits that hold whatever the process sends. */
export class Reporter {
  readonly #limits: Job["limits"];
  readonly #listener: ExecutionListener;
  /** The size of each request that the host holds. */
  readonly #pending = new Map<number, number>();
  readonly #notes = new Set<string>();
  readonly #used = { ids: 0, pendingChars: 0, logChars: 0, readings: 0, images: 0, values: 0, valueChars: 0 };

  constructor(limits: Job["limits"], listener: ExecutionListener) {
    this.#limits = limits;
    this.#listener = listener;
  }

  /** Whether a request has had no answer yet. */
  get isWaiting(): boolean {
    return this.#pending.size > 0;
  }

  /** Throws a `Breach` for a passed limit, and another error for text that is not what it claims to be. */
  report(frame: Frame, body: string): void {
    switch (frame.type) {
      case "request":
        return this.#request(frame.request, body);
      case "cancel":
        return this.settle(frame.id) ? this.#listener.cancel(frame.id) : undefined;
      case "idle":
        return this.#listener.idle(frame.answers);
      case "clock":
        this.#used.readings += Math.max(frame.readings.length, 1);
        // The first readings are enough for `reuse`, and this run is never replayed.
        return this.#used.readings <= MAX_CLOCK_READINGS ? this.#listener.clock(frame.readings) : undefined;
      case "log":
        return this.log(frame.text);
      case "note":
        return this.#note(headOf(frame.text, 500));
      case "image":
        return this.#showImage(frame.mimeType, body);
      case "json":
        return this.#showJson(body);
      default:
        throw new Breach(GARBLED);
    }
  }

  /** Marks a request as no longer waiting, and gives whether it was. */
  settle(id: number): boolean {
    this.#used.pendingChars -= this.#pending.get(id) ?? 0;
    return this.#pending.delete(id);
  }

  log(text: string): void {
    const { maxLogChars } = this.#limits;
    const room = maxLogChars - this.#used.logChars;
    if (room < 0) return;
    this.#used.logChars += text.length || 1;
    if (this.#used.logChars <= maxLogChars) return this.#listener.log(text);
    const rest = headOf(text, room);
    if (rest !== "") this.#listener.log(rest);
    this.#listener.log(`[log cut at ${maxLogChars} characters]`);
  }

  #request(sent: Extract<Frame, { type: "request" }>["request"], body: string): void {
    let request: Request;
    if (sent.kind === "call" || sent.kind === "replace-state") {
      parseJson(body);
      request = sent.kind === "call" ? { ...sent, args: body } : { ...sent, state: body };
    } else if (sent.kind === "search") request = { ...sent, query: headOf(sent.query) };
    else if (sent.kind === "recall") request = { ...sent, run: headOf(sent.run) };
    else if (sent.kind === "return" && sent.error !== undefined)
      request = { ...sent, error: headOf(sent.error) };
    else request = sent;

    const { memoryMb } = this.#limits;
    this.#pending.set(++this.#used.ids, body.length);
    this.#used.pendingChars += body.length;
    if (this.#pending.size > MAX_PENDING_REQUESTS || this.#used.pendingChars > memoryMb * 2 ** 20) {
      const message = `More than ${MAX_PENDING_REQUESTS} calls and timers, or ${memoryMb} MB of arguments, were pending at once. Await some before starting more, as std.map does.`;
      throw new Breach({ code: "memory", message });
    }
    this.#listener.request(this.#used.ids, request);
  }

  #note(text: string): void {
    if (this.#notes.has(text) || this.#notes.size >= MAX_NOTES) return;
    this.#notes.add(text);
    this.#listener.note(text);
  }

  #showImage(mimeType: string, data: string): void {
    const { maxImages } = this.#limits;
    if (data.length > MAX_IMAGE_CHARS) return this.#note("display() left out an image of more than 5 MB.");
    if (/[^A-Za-z\d+/=]/.test(data)) throw new Breach(GARBLED);
    if (++this.#used.images <= maxImages)
      this.#listener.display({ kind: "image", image: { mimeType, data } });
    else this.#note(`display() left out the images after the first ${maxImages} (limits.maxImages).`);
  }

  #showJson(json: string): void {
    const { count, chars, depth } = JSON_DISPLAYS;
    const used = this.#used;
    const value = used.values < count && used.valueChars + json.length <= chars ? parseJson(json) : undefined;
    if (value === undefined || !fitsDepth(value, depth)) {
      return this.#note(
        `display() left out a value: it takes ${count} values, ${chars} characters in all and ${depth} levels of nesting.`,
      );
    }
    used.values++;
    used.valueChars += json.length;
    this.#listener.display({ kind: "json", value });
  }
}
