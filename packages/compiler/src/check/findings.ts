import { compareText, type Diagnostic, nearestName } from "@typecall/core";
import type { FileFlow } from "../flow/flow.js";
import type { Value } from "../flow/values.js";
import type { Node } from "../syntax/tree.js";

const MAX_ERRORS = 8;
const MAX_WARNINGS = 3;
const MAX_MESSAGE_CHARS = 2000;
const MAX_LISTED = 20;

/** Shortens text, visibly and between characters. */
export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** A list for a message, which says how many it left out. */
export function listed(items: Iterable<string>): string {
  const all = [...items];
  const more = all.length > MAX_LISTED ? `, and ${all.length - MAX_LISTED} more` : "";
  return (
    all
      .slice(0, MAX_LISTED)
      .map((item) => clip(item, 60))
      .join(", ") + more
  );
}

/** ` Did you mean …?`, or nothing. */
export function suggestion(name: string, candidates: Iterable<string>): string {
  const nearest = nearestName(name, candidates);
  return nearest === undefined ? "" : ` Did you mean \`${nearest}\`?`;
}

/** Whether `name` is a slip of the pen for a candidate, and not merely related to one. */
export function isTypo(name: string, candidates: Iterable<string>): boolean {
  const size = (text: string): number => text.replace(/[_-]/g, "").length;
  return (
    nearestName(
      name,
      [...candidates].filter((each) => Math.abs(size(each) - size(name)) <= 1),
    ) !== undefined
  );
}

/** The author's text of an expression, short and on one line. */
export function textOf({ unit }: FileFlow, node: Node): string {
  return `\`${clip(unit.source.text.slice(node.start, Math.min(node.end, node.start + 200)).replace(/\s+/g, " "), 60)}\``;
}

/** A value's type, with its article. */
export function kindOf({ kind }: Pick<Value, "kind">): string {
  if (kind === "null" || kind === "undefined") return kind;
  if (kind === "map" || kind === "set") return kind === "map" ? "a Map" : "a Set";
  return `${/^[aeiou]/.test(kind) ? "an" : "a"} ${kind}`;
}

/** The first errors in the order of the text, or a few warnings when there are none. */
export function bounded(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const inOrder = diagnostics.toSorted(
    (a, b) => compareText(a.file ?? "", b.file ?? "") || a.line - b.line || a.column - b.column,
  );
  const errors = inOrder.filter(({ severity }) => severity === "error");
  const warnings = inOrder.filter(({ severity }) => severity === "warning").slice(0, MAX_WARNINGS);
  const more =
    errors.length > MAX_ERRORS ? ` ${errors.length - MAX_ERRORS} more errors follow this one.` : "";
  return [...errors.slice(0, MAX_ERRORS), ...warnings].map((diagnostic, index) => ({
    ...diagnostic,
    message: clip(diagnostic.message, MAX_MESSAGE_CHARS) + (index === MAX_ERRORS - 1 ? more : ""),
  }));
}

/** What a check has found so far. */
export class Findings {
  readonly #found = new Map<string, Diagnostic>();
  readonly #shown = new Set<string>();

  /** Past this many, nothing more would be shown, so a rule may stop looking. */
  get isFull(): boolean {
    return this.#found.size >= 100;
  }

  add({ unit }: FileFlow, node: Node, message: string, severity: Diagnostic["severity"] = "error"): void {
    const diagnostic = unit.source.diagnostic(node.start, message, severity);
    // One warning of a kind is enough, but each line that must change is named.
    const key = severity === "error" ? `${diagnostic.file}:${diagnostic.line}:${message}` : message;
    if (!this.#found.has(key)) this.#found.set(key, diagnostic);
  }

  /** `text` the first time, then nothing: a long signature is worth its tokens once. */
  once(text: string): string {
    if (this.#shown.has(text)) return "";
    this.#shown.add(text);
    return text;
  }

  diagnostics(): Diagnostic[] {
    return bounded([...this.#found.values()]);
  }
}
