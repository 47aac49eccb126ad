// What both ends of a process's pipes know. The process loads this too, so it imports only types.
import type { Answer, Job } from "@typecall/core";

/** From the host to a process. */
export type Command =
  | { readonly type: "start"; readonly job: Omit<Job, "session">; readonly allowance?: Allowance }
  | { readonly type: "answer"; readonly id: number; readonly answer: Answer };

/** What a job may use. It is sent only to a process that the host cannot see, which then watches itself. */
export interface Allowance {
  readonly cpuMs: number;
  readonly memoryBytes: number;
}

/** How often a running job's use is looked at. */
export const METER_MS = 25;

/** A line on the output pipe that starts with the process's token and ends in one of these is no output. */
export type Mark = "end" | "timeout" | "memory";

/** One message: a line of JSON, and a line for its large JSON text, which is thus never escaped again. */
export function encodeMessage(head: object, body = ""): string {
  // In JSON text, a line break can only be white space.
  return `${JSON.stringify(head)}\n${body.replaceAll("\n", " ")}\n`;
}

/** Reads what `encodeMessage` wrote, from chunks that may end anywhere. */
export class MessageReader {
  readonly #onMessage: (head: string, body: string) => void;
  #parts: Buffer[] = [];
  #head: string | undefined;
  #bytes = 0;

  constructor(onMessage: (head: string, body: string) => void) {
    this.#onMessage = onMessage;
  }

  /** The size of the line that has not ended yet. */
  get heldBytes(): number {
    return this.#bytes;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      const line = Buffer.concat([...this.#parts, chunk.subarray(start, end)]).toString();
      const head = this.#head;
      [this.#parts, this.#bytes, start] = [[], 0, end + 1];
      this.#head = head === undefined ? line : undefined;
      if (head !== undefined) this.#onMessage(head, line);
    }
    if (start === chunk.length) return;
    this.#parts.push(chunk.subarray(start));
    this.#bytes += chunk.length - start;
  }
}
