/** A message that was over the limit and was dropped. Its two ends may tell whose answer it was. */
export interface Oversize {
  readonly bytes: number;
  readonly head: string;
  readonly tail: string;
}

const END_BYTES = 256;
const NEWLINE = 0x0a;

/** Gathers one message's bytes. Past the limit it only counts them. */
export class MessageBuffer {
  readonly #maxBytes: number;
  #chunks: Uint8Array[] = [];
  #bytes = 0;
  #head: string | undefined;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  add(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes <= this.#maxBytes) return;
    const kept = Buffer.concat(this.#chunks);
    this.#head ??= kept.toString("utf8", 0, END_BYTES);
    this.#chunks = [Buffer.from(kept.subarray(-END_BYTES))];
  }

  /** Gives the message and starts on the next. */
  take(): string | Oversize {
    const text = Buffer.concat(this.#chunks).toString("utf8");
    const message = this.#head === undefined ? text : { bytes: this.#bytes, head: this.#head, tail: text };
    this.#chunks = [];
    this.#bytes = 0;
    this.#head = undefined;
    return message;
  }

  /** Adds a chunk of a stream of lines, and gives the lines that it completes. */
  *lines(chunk: Uint8Array): Generator<string | Oversize> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.add(chunk.subarray(start, end));
      start = end + 1;
      const line = this.take();
      yield typeof line === "string" && line.endsWith("\r") ? line.slice(0, -1) : line;
    }
    if (start < chunk.length) this.add(chunk.subarray(start));
  }
}
