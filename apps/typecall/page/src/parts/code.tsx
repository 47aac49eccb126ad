import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Excerpt } from "../../../src/inspector/views.js";
import { number } from "../format.js";
import { useChunk } from "../hooks.js";
import { Button, Copy } from "./controls.js";
import type { Token } from "./highlight.js";
import { Json } from "./json.js";
import { Visible } from "./text.js";

/** A longer text is shown without colours, which cost an element for each word. */
const MAX_COLOURED_CHARS = 60_000;

const loadHighlighter = (): Promise<typeof import("./highlight.js")> => import("./highlight.js");

/** Each line's tokens: plain at first, and coloured once the parser has loaded. */
export function useTokens(text: string, lead?: string): Token[][] {
  const { data } = useChunk(loadHighlighter);
  return useMemo(
    () =>
      data && text.length <= MAX_COLOURED_CHARS
        ? data.highlight(text, lead)
        : text.split("\n").map((line) => [{ text: line, class: "" }]),
    [data, text, lead],
  );
}

export function Tokens({ tokens }: { tokens: readonly Token[] }): VNode {
  const spans = tokens.map((token, index) => (
    <span key={index} class={token.class}>
      <Visible text={token.text} />
    </span>
  ));
  return <>{spans}</>;
}

/** A signature, or with `isType`, a type alone. */
export function TypeScript({ text, isType = false }: { text: string; isType?: boolean }): VNode {
  // A signature's dotted path is no TypeScript, so it is parsed as a method's name of the same length.
  const parsed = isType
    ? text
    : text.replace(/^tools[.[].*?(?=\((?:args|\)))/m, (path) => "_".repeat(path.length));
  const originals = text.split("\n");
  const lines = useTokens(parsed, isType ? "type T = " : "interface T { ").map((tokens, line) => {
    let at = 0;
    const restored = tokens.map((token) => {
      at += token.text.length;
      return { ...token, text: originals[line]?.slice(at - token.text.length, at) ?? "" };
    });
    return [line > 0 && "\n", <Tokens key={line} tokens={restored} />];
  });
  return <pre class="code">{lines}</pre>;
}

/** Text or JSON. With `isTall` nothing of it is behind a scroll bar. */
export function Code({
  text,
  isJson = false,
  isTall = false,
}: {
  text: string;
  isJson?: boolean;
  isTall?: boolean;
}): VNode {
  const parts = useMemo(
    () => (isJson && text.length <= MAX_COLOURED_CHARS ? <Json text={text} /> : <Visible text={text} />),
    [text, isJson],
  );
  return isTall ? (
    <pre class="code">{parts}</pre>
  ) : (
    <pre class="code scrolls" tabIndex={0}>
      {parts}
    </pre>
  );
}

/** A value under a heading, with a way to load the rest of a long one. */
export function Value({
  title,
  value,
  onWhole,
}: {
  title: string;
  value: Excerpt;
  onWhole?: () => void;
}): VNode {
  const isCut = value.text.length < value.chars;
  return (
    <div class="value">
      <header>
        <h3>{title}</h3>
        {isCut && onWhole ? (
          <Button class="quiet" onPress={onWhole}>
            Show all {number(value.chars)} characters
          </Button>
        ) : (
          <Copy text={value.text} what={title} />
        )}
      </header>
      <Code text={value.text} isJson={value.isJson} />
    </div>
  );
}

/** A text that is whole. */
export function whole(text: string, isJson = false): Excerpt {
  return { text, isJson, chars: text.length };
}
