import { Writable } from "node:stream";
import { StringDecoder } from "node:string_decoder";

const MAX_HELD_CHARS = 16_384;

/**
 * Makes `process.stdout` and `process.stderr` write to the log, in order with `console`, and gives the
 * function that logs a last line without a line break.
 */
export function logStreams(log: (line: string) => void): () => void {
  let held = "";
  const flush = (): void => {
    const line = held;
    held = "";
    if (line !== "") log(line);
  };
  for (const [name, fd] of [
    ["stdout", 1],
    ["stderr", 2],
  ] as const) {
    const decoder = new StringDecoder();
    const stream = new Writable({
      autoDestroy: false,
      write(chunk: Buffer, _encoding, done) {
        const lines = (held + decoder.write(chunk)).split("\n");
        const rest = lines.pop() ?? "";
        held = "";
        for (const line of lines) log(line);
        held = rest;
        if (held.length > MAX_HELD_CHARS) flush();
        done();
      },
    });
    // Like Node's own, it stays open when a pipeline into it ends.
    const end = (chunk?: unknown): Writable => {
      if (typeof chunk === "string" || chunk instanceof Uint8Array) stream.write(chunk);
      process.nextTick(() => stream.emit("finish"));
      return stream;
    };
    Object.defineProperty(process, name, { value: Object.assign(stream, { fd, end }), configurable: true });
  }
  return flush;
}
