const OPENING = /^[ \t]*(`{3,}|~{3,})[ \t]*((?:[\w+-]+(?=[^\n`]*\n))|(?:ts|js|typescript|javascript)\b)?/gim;
const SCRIPT_LANGUAGE = /^(?:[cm]?[jt]sx?|typescript|javascript|node)$/i;

interface Block {
  readonly start: number;
  readonly end: number;
  readonly isScript: boolean;
}

/** Spaces in place of everything but line breaks, so that positions hold. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}

function findBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  const opening = new RegExp(OPENING);
  for (let match = opening.exec(text); match !== null; match = opening.exec(text)) {
    const [, fence = "", language] = match;
    const start = language === undefined ? opening.lastIndex : endOfInfo(text, opening.lastIndex);
    const closing = new RegExp(`${fence}[ \\t]*\\r?$`, "gm");
    const onOwnLine = new RegExp(`^[ \\t]*${fence}`, "gm");
    closing.lastIndex = onOwnLine.lastIndex = start;
    const close = onOwnLine.exec(text) ?? closing.exec(text);
    blocks.push({ start, end: close?.index ?? text.length, isScript: SCRIPT_LANGUAGE.test(language ?? "") });
    if (close === null) break;
    opening.lastIndex = close.index + close[0].length;
  }
  return blocks.filter((block) => text.slice(block.start, block.end).trim() !== "");
}

/** Skips attributes such as `title="a.ts"` after a fence's language. */
function endOfInfo(text: string, from: number): number {
  const attributes = /(?:[ \t]+\w+="[^"\n]*")*/y;
  attributes.lastIndex = from;
  return from + (attributes.exec(text)?.[0].length ?? 0);
}

/**
 * Blanks a Markdown code fence and the prose around it. `second` is where another script block starts:
 * running both, or guessing between them, could make calls that the author did not mean.
 */
export function unfence(text: string): { readonly text: string; readonly second?: number } | undefined {
  if (text.search(OPENING) < 0) return undefined;
  const blocks = findBlocks(text);
  const scripts = blocks.filter((block) => block.isScript);
  const [first, second] = scripts.length > 0 ? scripts : blocks;
  if (first === undefined) {
    // Only a closing fence, or an empty block.
    return { text: text.replace(OPENING, blank) };
  }
  const kept = blank(text.slice(0, first.start)) + text.slice(first.start, first.end);
  return second === undefined ? { text: kept } : { text: kept, second: second.start };
}
