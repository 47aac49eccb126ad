import { createHash } from "node:crypto";
import type { Tool } from "../tools/tool.js";
import { type PrintedType, printType } from "./print-type.js";
import { inputType, mayOmitArguments, resultType } from "./tool-types.js";
import type { TypeNode } from "./type-graph.js";
import { commentText, oneLine } from "./wording.js";

const MAX_DOC_CHARS = 4000;
const MAX_WARNINGS = 10;

/** A tool's schemas as TypeScript. An untyped part is `any`. */
export interface RenderedTool {
  /** The type of the arguments. Its arrays are readonly. */
  readonly input: string;
  /** The declared type of what a call resolves to. */
  readonly output: string;
  /** The type of `observedSchema`, if there is one. It may warn, and must never reject. */
  readonly observed?: string;
  /** Declarations of the named types that the others use. No other tool uses the same names. */
  readonly aliases: string;
  /** The tool's description as a doc comment; empty without one, or without `docs`. */
  readonly doc: string;
  /** Whether a call may leave its arguments out. */
  readonly argsOptional: boolean;
  /** What could not be typed, and why. */
  readonly warnings: readonly string[];
}

/** How to render a tool. */
export interface RenderOptions {
  /** Writes descriptions as doc comments. Off by default, when each type is one line. */
  readonly docs?: boolean;
}

const plain = new WeakMap<Tool, RenderedTool>();
const documented = new WeakMap<Tool, RenderedTool>();

function render(tool: Tool, docs: boolean): RenderedTool {
  const print = (side: string, type: TypeNode): PrintedType =>
    printType(type, {
      audience: side === "input" ? "arguments" : "results",
      detail: { docChars: docs ? MAX_DOC_CHARS : 0, depth: Infinity, members: Infinity, fields: Infinity },
      nameOf(hint, id) {
        const hash = createHash("sha256").update(JSON.stringify([tool.server, tool.name, side, id]));
        return `${hint}_${hash.digest("hex").slice(0, 12)}`;
      },
    });
  const args = inputType(tool.inputSchema);
  const result = resultType(tool.outputSchema ?? true);
  const input = print("input", args.type);
  const output = print("output", result.type);
  const observed =
    tool.observedSchema === undefined ? undefined : print("observed", resultType(tool.observedSchema).type);
  const description = docs ? oneLine(tool.description ?? tool.title ?? "", MAX_DOC_CHARS) : "";
  return {
    input: input.text,
    output: output.text,
    ...(observed && { observed: observed.text }),
    aliases: [...input.aliases, ...output.aliases, ...(observed?.aliases ?? [])].join("\n"),
    doc: description === "" ? "" : `/** ${commentText(description)} */`,
    argsOptional: mayOmitArguments(args.type),
    warnings: [
      ...args.warnings.map((warning) => `Input schema: ${warning}`),
      ...result.warnings.map((warning) => `Output schema: ${warning}`),
    ].slice(0, MAX_WARNINGS),
  };
}

/**
 * Turns a tool's schemas into TypeScript that compiles, whatever they hold. The types are never narrower
 * than the schemas, except that an object which lists properties takes no others unless it says so.
 * The text does not depend on key order, and is cached by the tool's identity.
 */
export function renderTool(tool: Tool, { docs = false }: RenderOptions = {}): RenderedTool {
  const cache = docs ? documented : plain;
  const rendered = cache.get(tool) ?? render(tool, docs);
  cache.set(tool, rendered);
  return rendered;
}
