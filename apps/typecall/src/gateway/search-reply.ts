import type { SearchHit, SearchPage } from "@typecall/catalog";
import type { ToolPool } from "@typecall/core";
import { clip, clipBytes } from "./text.js";

const MAX_NAMES_CHARS = 300;
const MAX_REASONS = 3;
const MAX_REASON_CHARS = 200;

/** Names the servers whose tools a listing lacks, so that a model does not take them for absent. */
export function describeMissing(missing: ToolPool["missing"]): string[] {
  const starting = missing.filter(({ state }) => state === "starting");
  const unavailable = missing.filter(({ state }) => state === "unavailable");
  const names = (servers: ToolPool["missing"]): string =>
    clip(servers.map(({ server }) => server).join(", "), MAX_NAMES_CHARS);
  return [
    ...(starting.length > 0 ? [`Still starting, so not listed yet: ${names(starting)}.`] : []),
    ...(unavailable.length > 0 ? [`Unavailable: ${names(unavailable)}.`] : []),
    ...unavailable
      .slice(0, MAX_REASONS)
      .map(({ message }) => clip(message.split("\n")[0] ?? "", MAX_REASON_CHARS)),
  ];
}

function footer(offset: number, shown: number, total: number): string {
  const end = offset + shown;
  return end < total ? `\n\nHits ${offset + 1} to ${end} of ${total}. For more, use offset: ${end}.` : "";
}

/** Words as many of a page's hits as fit whole, and says where the next page starts. */
export function wordPage(
  { hits, total }: SearchPage,
  offset: number,
  maxBytes: number,
): { text: string; hits: readonly SearchHit[] } {
  const [first] = hits;
  if (first === undefined) {
    const text =
      total > 0
        ? `There are only ${total} hits. Use a smaller offset.`
        : "No tool matches. Try other words, or search with no query to see the catalog.";
    return { text: clipBytes(text, maxBytes), hits };
  }
  for (let count = hits.length; count > 0; count--) {
    const shown = hits.slice(0, count);
    const text = shown.map(({ signature }) => signature).join("\n\n") + footer(offset, count, total);
    if (Buffer.byteLength(text) <= maxBytes) return { text, hits: shown };
  }
  // The signature is what a model needs, so its description goes before any of it does.
  const bare = first.signature.replace(/^\/\*\*.*?\*\/\n/s, "");
  const end = footer(offset, 1, total);
  const signature = clipBytes(bare, maxBytes - Buffer.byteLength(end));
  return { text: clipBytes(signature + end, maxBytes), hits: [{ ...first, signature }] };
}
