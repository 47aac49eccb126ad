import { writeSync } from "node:fs";
import { Socket } from "node:net";
import type { Frame } from "../frames.js";
import { type Command, encodeMessage, type Mark, MessageReader } from "../wire.js";

const COMMANDS_FD = 3;
const FRAMES_FD = 4;
const OUTPUT_FD = 2;

/** Tells this process from others, and its marks from its output. */
export const token = process.argv.at(-1) ?? "";
/** Scripts may replace `process.exit`. */
// oxlint-disable-next-line no-restricted-properties -- This is a program of its own.
const exit = process.exit.bind(process);
const nap = new Int32Array(new SharedArrayBuffer(4));

/** It blocks, so that what was sent outlives a kill and a busy script cannot pile up frames. */
function write(fd: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      // Any other error means that the host has gone, or that the script closed the pipe.
      if (!(error instanceof Error && "code" in error && error.code === "EAGAIN")) exit(1);
      Atomics.wait(nap, 0, 0, 1);
    }
  }
}

export function send(frame: Frame, body?: string): void {
  write(FRAMES_FD, encodeMessage(frame, body));
}

export function mark(which: Mark): void {
  write(OUTPUT_FD, `${token} ${which}\n`);
}

/** Hears the host's commands. The socket keeps the process alive for as long as it has its `ref`. */
export function listen(onCommand: (command: Command, body: string) => void): Socket {
  const { parse } = JSON;
  // Only the host writes to this pipe.
  const reader = new MessageReader((head, body) => onCommand(parse(head) as Command, body));
  return new Socket({ fd: COMMANDS_FD, readable: true, writable: false })
    .on("data", (chunk: Buffer) => reader.push(chunk))
    .on("close", () => exit(1));
}
