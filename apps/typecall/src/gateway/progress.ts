import type { RunEvent } from "@typecall/core";
import { clip } from "./text.js";

const MAX_PER_SECOND = 20;
const MAX_MESSAGE_CHARS = 500;

/** Reports on one request, with a regular beat so that a client's timeout is reset while nothing happens. */
export class ProgressReport {
  readonly #send: (progress: number, message: string) => void;
  readonly #beat: NodeJS.Timeout;
  #count = 0;
  #ended = 0;
  #second = { at: 0, sent: 0 };

  /** MCP needs numbers that only rise, and many tools may report at once, so theirs go in the message. */
  constructor(send: (progress: number, message: string) => void, everyMs: number) {
    this.#send = send;
    this.#beat = setInterval(() => this.#report(`Running. Calls ended so far: ${this.#ended}`), everyMs);
  }

  onEvent(event: RunEvent): void {
    if (event.type === "settled") this.#ended++;
    if (event.type !== "progress") return;
    const { tool, progress, total, message } = event;
    const at = Math.floor(performance.now() / 1000);
    if (at !== this.#second.at) this.#second = { at, sent: 0 };
    if (++this.#second.sent > MAX_PER_SECOND) return;
    this.#report(
      `${tool}: ${progress}${total === undefined ? "" : `/${total}`}${message ? ` ${message}` : ""}`,
    );
  }

  close(): void {
    clearInterval(this.#beat);
  }

  #report(message: string): void {
    this.#send(++this.#count, clip(message, MAX_MESSAGE_CHARS));
  }
}
