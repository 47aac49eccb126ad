import type { ComponentChild, VNode } from "preact";
import { Visible } from "./text.js";

const JSON_TOKEN = /("(?:[^"\\\n]|\\.)*"?)(:)?|-?\d[\d.e+-]*|true|false|null/g;

/** A line break in a string keeps its `\n` and also breaks the line, so that a file's text can be read. */
function stringParts(literal: string): ComponentChild[] {
  return literal.split(/(\\.)/).map((part, index) =>
    part === "\\n" ? (
      <span key={index} class="t-break">
        {part}
      </span>
    ) : (
      <Visible key={index} text={part} />
    ),
  );
}

/** JSON text, whole or cut short, in colour. */
export function Json({ text }: { text: string }): VNode {
  const parts: ComponentChild[] = [];
  let end = 0;
  for (const { 0: found, 1: literal, 2: colon, index } of text.matchAll(JSON_TOKEN)) {
    parts.push(
      text.slice(end, index),
      literal === undefined ? (
        <span class="t-number">{found}</span>
      ) : (
        <span class={colon ? "t-key" : "t-string"}>{stringParts(literal)}</span>
      ),
      colon,
    );
    end = index + found.length;
  }
  return <>{[...parts, text.slice(end)]}</>;
}
