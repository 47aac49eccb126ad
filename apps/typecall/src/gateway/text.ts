/** `text` within `maxChars`, cut between characters and ending in an ellipsis if it was cut. */
export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  return `${text.slice(0, Math.max(0, maxChars - 1)).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** The same for a limit in UTF-8 bytes. */
export function clipBytes(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const mark = maxBytes >= 3 ? "…" : "";
  const room = new Uint8Array(Math.max(0, maxBytes - Buffer.byteLength(mark)));
  return text.slice(0, new TextEncoder().encodeInto(text, room).read) + mark;
}
