import type { CallToolResult } from "@modelcontextprotocol/server";
import { compactResult, type Image } from "@typecall/core";
import type { ToolkitReply } from "./calls.js";

// The official clients close the connection over a message of 10 MiB, and these two must stay under that together.
const MAX_RESULT_BYTES = 1024 * 1024;
const MAX_IMAGES_CHARS = 8 * 1024 * 1024;

/** The images that one message can carry, in their order. */
function sendableImages(images: readonly Image[]): Image[] {
  let room = MAX_IMAGES_CHARS;
  return images.filter(({ data }) => {
    if (data.length > room) return false;
    room -= data.length;
    return true;
  });
}

/** Says which of `images` will not be sent. */
export function describeUnsent(images: readonly Image[]): string[] {
  const sendable = sendableImages(images);
  const unsent = images.flatMap((image, index) => (sendable.includes(image) ? [] : [index + 1]));
  if (unsent.length === 0) return [];
  return [
    `Too large to attach after all: image ${unsent.join(", ")}. A reply carries 6 MB of images at most.`,
  ];
}

/** A reply in MCP's form. It has no `structuredContent`, which several clients would show in place of the text. */
export function toolResult({ text, images, isError, result, hits }: ToolkitReply): CallToolResult {
  return {
    content: [
      { type: "text", text },
      ...sendableImages(images).map(({ data, mimeType }) => ({ type: "image" as const, data, mimeType })),
    ],
    ...(isError && { isError }),
    ...(result && { _meta: { "typecall/result": compactResult(result, MAX_RESULT_BYTES) } }),
    ...(hits && { _meta: { "typecall/hits": hits } }),
  };
}
