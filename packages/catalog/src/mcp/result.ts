import {
  canonicalJson,
  type Image,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
  ToolError,
  type ToolResult,
} from "@typecall/core";
import { type ExactJson, parseExactJson } from "./exact-json.js";

/** A server's result. `quoted` is absent when someone else parsed it, and so may have rounded integers. */
export interface Reply {
  readonly result: JsonObject;
  readonly quoted?: readonly string[];
}

/** Parses text that is a JSON object or array, and keeps any other as it is. */
function readText(text: string): ExactJson {
  if (/^\s*[[{]/.test(text)) {
    try {
      return parseExactJson(text);
    } catch {
      // Prose may start with a bracket too.
    }
  }
  return { value: text, quoted: [] };
}

function textOf(block: Json): string | undefined {
  if (typeof block === "string") return block;
  return isJsonObject(block) && block.type === "text" && typeof block.text === "string"
    ? block.text
    : undefined;
}

function imageOf(block: Json): Image | undefined {
  if (!isJsonObject(block)) return undefined;
  const { data, mimeType } = block;
  if (block.type !== "image" || typeof data !== "string" || typeof mimeType !== "string") return undefined;
  return { data, mimeType };
}

function readBlock(block: Json): ExactJson {
  const text = textOf(block);
  if (text !== undefined) return readText(text);
  const image = imageOf(block);
  return { value: image === undefined ? block : { type: "image", ...image }, quoted: [] };
}

function readBlocks(blocks: readonly Json[]): ExactJson {
  const parts = blocks.map(readBlock);
  if (parts.length <= 1) return parts[0] ?? { value: null, quoted: [] };
  return { value: parts.map((part) => part.value), quoted: parts.flatMap((part) => part.quoted) };
}

function findUnsafeInteger(root: Json): number | undefined {
  const pending = [root];
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    if (typeof value === "number" && Number.isInteger(value) && !Number.isSafeInteger(value)) return value;
    if (typeof value === "object" && value !== null) {
      for (const member of isJsonArray(value) ? value : Object.values(value)) pending.push(member);
    }
  }
  return undefined;
}

/** The note for integers that {@link parseExactJson} turned into strings. */
function quotedNotes(quoted: readonly string[]): string[] {
  const example = quoted[0]?.slice(0, 40);
  return example === undefined
    ? []
    : [`Integers too large for a JavaScript number, such as ${example}, were kept as strings.`];
}

function readValue(reply: Reply, blocks: readonly Json[]): { value: Json; notes: string[] } {
  const structured = reply.result.structuredContent;
  // Some servers write every absent field as null.
  if (structured === undefined || structured === null) {
    const { value, quoted } = readBlocks(blocks);
    return { value, notes: quotedNotes(quoted) };
  }
  const rounded = reply.quoted === undefined ? findUnsafeInteger(structured) : undefined;
  if (rounded === undefined) return { value: structured, notes: quotedNotes(reply.quoted ?? []) };

  // Servers usually repeat the structured result as text, where the digits are still whole.
  for (const text of blocks.flatMap((block) => textOf(block) ?? [])) {
    const { value, quoted } = readText(text);
    if (quoted.length > 0 && canonicalJson(parseJson(text)) === canonicalJson(structured)) {
      return { value, notes: quotedNotes(quoted) };
    }
  }
  return {
    value: structured,
    notes: [`The integer ${rounded} is too large for a JavaScript number and may have lost digits.`],
  };
}

/** Applies the result rule to what `tools/call` returned. Throws a `ToolError` for `isError`. */
export function toToolResult(reply: Reply): ToolResult {
  const { content, isError } = reply.result;
  const blocks = isJsonArray(content) ? content : content === undefined || content === null ? [] : [content];
  const { value, notes } = readValue(reply, blocks);

  if (isError === true) {
    const text = blocks.flatMap((block) => textOf(block) ?? []).join("\n");
    const isOnlyProse = [value].flat().every((part) => part === null || typeof part === "string");
    const hasData = !isOnlyProse || value === (reply.result.structuredContent ?? undefined);
    throw new ToolError(text.trim() === "" ? "The tool reported an error and gave no text." : text, {
      data: hasData ? value : undefined,
    });
  }

  const images = blocks.flatMap((block) => imageOf(block) ?? []);
  return {
    value,
    raw: reply.result,
    ...(images.length > 0 && { images }),
    ...(notes.length > 0 && { notes }),
  };
}
