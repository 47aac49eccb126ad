import type { Diagnostic, ScriptEnvironment, ScriptModule, Tool, ToolName, Verdict } from "@typecall/core";
import type { Segment } from "../emit/code.js";

/** A script, and how to read it. The same `id` always stands for the same script. */
export interface Script {
  readonly id: number;
  readonly source: string | ScriptModule;
  readonly session: { readonly scope?: string | undefined } | undefined;
  readonly environment?: ScriptEnvironment;
}

/** The tools of a check. */
export interface Lists {
  /** Left out when they are those of the last request that had any. */
  readonly servers?: readonly string[] | undefined;
  /** A list is sent by its id alone, until the process says that it needs the tools. */
  readonly lists: readonly (readonly [server: string, id: number, tools?: readonly Tool[]])[];
}

/** What the compiler's process is asked. It answers one request at a time. */
export type Request =
  /** With `lists`, it also checks the script, unless it needs their tools. */
  | ({ readonly kind: "prepare"; readonly script: Script } & Partial<Lists>)
  | { readonly kind: "reads"; readonly script: Script; readonly line: number }
  | { readonly kind: "imports"; readonly file: string; readonly text: string }
  | ({ readonly kind: "check"; readonly script: Script } & Lists);

/** A `PreparedScript` as plain data. */
export interface Prepared {
  readonly diagnostics: readonly Diagnostic[];
  readonly code: string;
  readonly mentions: readonly Partial<ToolName>[];
  readonly handlesErrors: boolean;
  readonly scope?: string;
  readonly segments: readonly Segment[];
}

/** A file that a module's file imports. */
export interface RelativeImport {
  readonly specifier: string;
  /** The paths that it may stand for, best first, relative to the same folder as the importing file. */
  readonly candidates: readonly string[];
}

/** The answer to each kind of request. */
export interface Replies {
  readonly prepare: Prepared & { readonly verdict?: Verdict };
  readonly reads: readonly ToolName[];
  readonly imports: readonly RelativeImport[];
  readonly check: Verdict | "needs tools";
}

/** What the process sends. After `failure` it is not used again. */
export type Message = "ready" | { readonly reply: Replies[keyof Replies] } | { readonly failure: string };

/** A script that gave no code. */
export function unprepared(diagnostics: readonly Diagnostic[]): Prepared {
  return { diagnostics, code: "", mentions: [], handlesErrors: false, segments: [] };
}

/** The finding for a script that the parser cannot get through. */
export const TOO_COMPLEX: Diagnostic = {
  severity: "error",
  line: 1,
  column: 1,
  message: "The script is nested too deeply to be read. Split its longest expression into statements.",
};
