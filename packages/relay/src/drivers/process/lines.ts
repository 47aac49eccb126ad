import type { Readable } from "node:stream";

const MAX_LINE_BYTES = 16 * 2 ** 20;
const NEWLINE = 0x0a;

/**
 * Gives each line of a stream to `onLine`, and calls `onDropped` in place of one that is too long.
 * A line is decoded only once it is whole, so a character may be split between chunks.
 */
export function readLines(
  stream: Readable,
  onLine: (line: string) => void,
  onDropped: () => void,
  maxBytes: number = MAX_LINE_BYTES,
): void {
  let parts: Buffer[] = [];
  let bytes = 0;
  const add = (part: Buffer): void => {
    bytes += part.length;
    if (bytes <= maxBytes) parts.push(part);
    else parts = [];
  };
  const finish = (): void => {
    if (bytes > maxBytes) onDropped();
    else if (bytes > 0) onLine(Buffer.concat(parts).toString());
    parts = [];
    bytes = 0;
  };
  stream.on("end", finish).on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      finish();
      start = end + 1;
    }
    add(chunk.subarray(start));
  });
}
