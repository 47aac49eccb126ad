import type { Diagnostic, Tool, ToolName, Verdict } from "@typecall/core";
import { parseSync } from "oxc-parser";
import { check } from "../check/check.js";
import { bounded } from "../check/findings.js";
import { type Code, emit } from "../emit/code.js";
import { directMentions } from "../flow/direct-mentions.js";
import { Flow } from "../flow/flow.js";
import { handlesErrors, mentionsOf, resultsReadAt } from "../flow/mentions.js";
import { readScope } from "../flow/read-scope.js";
import { writeUntypedScope } from "../flow/write-scope.js";
import {
  candidatesFor,
  type Program,
  readModule,
  readScript,
  relativeSpecifiers,
} from "../syntax/program.js";
import { NodeChecker } from "../typescript/node-checker.js";
import { TypeChecker } from "../typescript/type-checker.js";
import {
  type Lists,
  type Prepared,
  type Replies,
  type Request,
  type Script,
  TOO_COMPLEX,
  unprepared,
} from "./protocol.js";

const MAX_KEPT_PROGRAMS = 4;
const MAX_KEPT_TOOLS = 8000;

/** Answers the requests of one compiler. */
export class Service {
  readonly checker: TypeChecker = new TypeChecker();
  readonly nodeChecker: NodeChecker = new NodeChecker();
  readonly #programs = new Map<number, Program>();
  /** Least recently used first. */
  readonly #lists = new Map<number, readonly Tool[]>();
  #toolCount = 0;
  #servers: readonly string[] = [];

  answer(request: Request): Replies[keyof Replies] {
    try {
      if ("servers" in request) this.#servers = request.servers ?? this.#servers;
      if (request.kind === "prepare") return this.#prepareAndCheck(request);
      if (request.kind === "check") return this.#check(request);
      if (request.kind === "reads") return this.#reads(request.script, request.line);
      const { file, text } = request;
      return relativeSpecifiers(text, file).map((specifier) => ({
        specifier,
        candidates: candidatesFor(specifier, file),
      }));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      if (request.kind === "imports" || request.kind === "reads") return [];
      return request.kind === "prepare" ? unprepared([TOO_COMPLEX]) : { diagnostics: [TOO_COMPLEX] };
    }
  }

  #read({ id, source, session, environment }: Script): Program {
    const program =
      this.#programs.get(id) ??
      (typeof source === "string"
        ? readScript(source, session !== undefined, environment)
        : readModule(source));
    this.#programs.set(id, program);
    for (const old of this.#programs.keys())
      if (this.#programs.size > MAX_KEPT_PROGRAMS) this.#programs.delete(old);
    return program;
  }

  #prepare(script: Script): Prepared {
    const { session } = script;
    const program = this.#read(script);
    if (program.errors.length > 0) return unprepared(bounded(program.errors));
    const code = emit(program, session === undefined ? "run" : "session");
    const faults = program.units.some(({ source }) => source.isDoubtful) ? findSyntaxErrors(code) : [];
    if (faults.length > 0) return unprepared(bounded(faults));
    const plain = {
      diagnostics: [],
      code: code.text,
      segments: code.segments,
      handlesErrors: handlesErrors(program),
    };
    const mentions = session === undefined ? directMentions(program) : undefined;
    if (mentions !== undefined) return { ...plain, mentions };
    const flow = follow(program, script);
    return { ...plain, mentions: mentionsOf(flow), ...(session && { scope: writeUntypedScope(flow) }) };
  }

  #reads(script: Script, line: number): ToolName[] {
    const program = this.#read(script);
    return program.errors.length > 0 ? [] : resultsReadAt(follow(program, script), line);
  }

  #prepareAndCheck({ script, lists }: Request & { readonly kind: "prepare" }): Replies["prepare"] {
    const prepared = this.#prepare(script);
    if (lists === undefined || prepared.diagnostics.length > 0) return prepared;
    const verdict = this.#check({ script, lists });
    return verdict === "needs tools" ? prepared : { ...prepared, verdict };
  }

  #check({ script, lists }: Lists & { readonly script: Script }): Verdict | "needs tools" {
    const tools = new Map<string, readonly Tool[]>();
    for (const [server, id, sent] of lists) {
      const kept = this.#lists.get(id);
      const list = kept ?? sent;
      if (list === undefined) return "needs tools";
      if (kept === undefined) this.#toolCount += list.length + 1;
      this.#lists.delete(id);
      this.#lists.set(id, list);
      tools.set(server, list);
    }
    for (const [id, list] of this.#lists) {
      if (this.#toolCount <= MAX_KEPT_TOOLS || this.#lists.size <= lists.length) break;
      this.#toolCount -= list.length + 1;
      this.#lists.delete(id);
    }
    const program = this.#read(script);
    this.#programs.delete(script.id);
    const inputSchema = typeof script.source === "string" ? undefined : script.source.inputSchema;
    return check(program, {
      scope: { servers: this.#servers, tools },
      session: script.session,
      inputSchema,
      checker: this.checker,
      nodeChecker: this.nodeChecker,
    });
  }
}

/** The analysis without any tool's types. */
function follow(program: Program, { session }: Script): Flow {
  return new Flow(
    program,
    session && { inherit: (heap, isReached) => readScope(session.scope, heap, isReached) },
  );
}

/** Reads the emitted code as JavaScript, to tell a real syntax error from a rule of TypeScript's. */
function findSyntaxErrors({ text, segments }: Code): Diagnostic[] {
  const { errors } = parseSync("code.js", text, { sourceType: "script", showSemanticErrors: true });
  return errors.slice(0, 1).map(({ message, labels }) => {
    const line = text.slice(0, labels[0]?.start ?? 0).split("\n").length;
    const {
      firstLine = 1,
      lineCount = 1,
      file,
    } = segments.findLast((segment) => segment.firstLine <= line) ?? {};
    const place = {
      line: Math.min(line - firstLine + 1, lineCount),
      column: 1,
      ...(file !== undefined && { file }),
    };
    return { severity: "error", ...place, message: `Syntax error: ${message.replace(/\.$/, "")}.` };
  });
}
