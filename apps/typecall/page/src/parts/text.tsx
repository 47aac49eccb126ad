import type { ComponentChild, VNode } from "preact";
import { codePointName, HIDDEN_CHARACTER } from "./hidden-characters.js";

const HIDDEN_RUN = new RegExp(`(?:${HIDDEN_CHARACTER.source}){1,200}`, "gu");

/** Text from a script or a tool, in which every character can be seen. */
export function Visible({ text }: { text: string }): VNode {
  const parts: ComponentChild[] = [];
  let end = 0;
  for (const { 0: found, index } of text.matchAll(HIDDEN_RUN)) {
    parts.push(
      text.slice(end, index),
      <span class="hidden-character" title="A character that would not show, or would reorder the text">
        {Array.from(found, codePointName).join(" ")}
      </span>,
    );
    end = index + found.length;
  }
  return <>{[...parts, text.slice(end)]}</>;
}

/** A message of Typecall's, which puts names and commands in backticks. */
export function Message({ text }: { text: string }): VNode {
  const parts = text.split(/`([^`\n]+)`/).map((part, index) => {
    const shown = <Visible text={part} />;
    return index % 2 === 0 ? shown : <code key={index}>{shown}</code>;
  });
  return <span class="message">{parts}</span>;
}
