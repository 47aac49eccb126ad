import type { Diagnostic } from "@typecall/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunView } from "../../../src/inspector/views.js";
import { number } from "../format.js";
import { Tokens, useTokens } from "../parts/code.js";
import { Button } from "../parts/controls.js";
import type { Token } from "../parts/highlight.js";
import { Message } from "../parts/text.js";

/** A longer script shows this many lines at first, and those around its findings. */
const FIRST_LINES = 60;
const CONTEXT_LINES = 2;

type Finding = Pick<Diagnostic, "severity" | "line" | "message"> & { readonly column?: number };

/** How much of a line a finding at `from` marks: a word, a string, or else one character. */
export function markedLength(line: string, from: number): number {
  return /^(?:[\p{ID_Continue}$]+|"[^"]*"|'[^']*'|.)/u.exec(line.slice(from))?.[0].length ?? 0;
}

function marked(tokens: readonly Token[], { column, severity }: Finding): readonly Token[] {
  if (column === undefined) return tokens;
  const from = column - 1;
  const to = from + markedLength(tokens.map(({ text }) => text).join(""), from);
  let at = 0;
  return tokens.flatMap((token) => {
    const [start, end] = [Math.max(0, from - at), Math.max(0, to - at)];
    at += token.text.length;
    return [
      { ...token, text: token.text.slice(0, start) },
      { class: `${token.class} mark-${severity}`, text: token.text.slice(start, end) },
      { ...token, text: token.text.slice(end) },
    ].filter(({ text }) => text !== "");
  });
}

/** A run's script, with each diagnostic, and the failure, under the line that it is about. */
export function Script({ run }: { run: RunView }): VNode {
  const [isWhole, setWhole] = useState(false);
  const lines = useTokens(run.source.replace(/\r\n?/g, "\n").trimEnd());
  const { error } = run;
  const findings: Finding[] = [
    ...run.diagnostics,
    ...(error?.line === undefined
      ? []
      : [{ severity: "error", line: error.line, message: error.message } as const]),
  ].map((finding) => ({ ...finding, line: Math.max(1, Math.min(finding.line, lines.length)) }));
  const isShown = (line: number): boolean =>
    isWhole ||
    line <= FIRST_LINES ||
    findings.some((finding) => Math.abs(finding.line - line) <= CONTEXT_LINES);

  const rows = lines.flatMap((tokens, index) => {
    const line = index + 1;
    if (!isShown(line)) return [];
    const own = findings.filter((finding) => finding.line === line);
    return (
      <div key={line} class={line > 1 && !isShown(line - 1) ? "after-gap" : undefined}>
        <div class="line" data-line={line}>
          <code>
            <Tokens tokens={own.reduce(marked, tokens)} />
          </code>
        </div>
        {own.map(({ severity, message }, place) => (
          <p key={place} class={`finding ${severity === "error" ? "bad" : "warn"}`}>
            <strong>{severity === "error" ? "Error" : "Warning"}</strong> <Message text={message} />
          </p>
        ))}
      </div>
    );
  });
  return (
    <div class="script">
      {rows}
      {rows.length < lines.length && (
        <Button class="quiet" onPress={() => setWhole(true)}>
          Show all {number(lines.length)} lines
        </Button>
      )}
    </div>
  );
}
