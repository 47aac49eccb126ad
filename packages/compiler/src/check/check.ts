import type { ScriptModule, ToolScope, Verdict } from "@typecall/core";
import { emit } from "../emit/code.js";
import { Flow } from "../flow/flow.js";
import { mentionsOf } from "../flow/mentions.js";
import { readScope } from "../flow/read-scope.js";
import { writeScope } from "../flow/write-scope.js";
import { isForeign } from "../syntax/loads.js";
import type { Program } from "../syntax/program.js";
import { declareTools } from "../typescript/declarations.js";
import type { NodeChecker } from "../typescript/node-checker.js";
import type { MissingMember, TypeChecker } from "../typescript/type-checker.js";
import { checkArguments } from "./arguments.js";
import { clip, Findings } from "./findings.js";
import { checkModules } from "./modules.js";
import { Pool } from "./pool.js";
import { checkReads, type Question } from "./reads.js";
import { checkUses } from "./uses.js";
import { checkVariables } from "./variables.js";

/** What a check needs besides the program. */
export interface CheckInput {
  readonly scope: ToolScope;
  readonly session: { readonly scope?: string | undefined } | undefined;
  readonly inputSchema: ScriptModule["inputSchema"] | undefined;
  readonly checker: TypeChecker;
  readonly nodeChecker: NodeChecker;
}

/** Checks a program that has no syntax errors. */
export function check(
  program: Program,
  { scope, session, inputSchema, checker, nodeChecker }: CheckInput,
): Verdict {
  const pool = new Pool(scope);
  const findings = new Findings();
  const flow = new Flow(program, {
    tools: pool,
    ...(inputSchema && { inputSchema }),
    ...(session && { inherit: (heap, isReached) => readScope(session.scope, heap, isReached) }),
  });
  const questions = flow.files.flatMap((file) => {
    const subject = { flow, file, pool, findings };
    if (flow.isOpaque) return [];
    checkVariables(subject, program.ending?.entry?.statement);
    const open = checkReads(subject);
    checkArguments(subject);
    checkUses(subject);
    if (program.environment === undefined) return open;
    checkModules(subject, program.environment, nodeChecker);
    return open.filter(({ read }) => !isForeign(read.node, file.unit));
  });
  if (questions.length > 0) {
    const code = emit(program, "check");
    const named = mentionsOf(flow).flatMap(({ server = "", name = "" }) => pool.find(server, name) ?? []);
    const missing = checker.missingMembers(code.text, declareTools(named, scope));
    for (const question of questions) {
      const answer = missing.get(code.offsetOf(question.subject.file.unit, question.read.key.start));
      if (answer !== undefined && !findings.isFull) report(question, answer);
    }
  }
  const diagnostics = findings.diagnostics();
  return session === undefined ? { diagnostics } : { diagnostics, scope: writeScope(flow) };
}

/** TypeScript infers from first values and ignores later ones, so only a built-in's word is proof. */
function report(
  { subject: { file, findings }, read, isCertain }: Question,
  { type, nearest }: MissingMember,
): void {
  const isPromise = type.startsWith("Promise<");
  if (!isCertain && nearest === undefined && !isPromise) return;
  const { node, name, key } = read;
  const owner =
    node.type === "MemberExpression" ? file.unit.source.text.slice(node.object.start, node.object.end) : type;
  const advice = isPromise
    ? " It is a promise: await it first."
    : nearest === undefined
      ? ""
      : ` Did you mean \`${nearest}\`?`;
  const message = `\`${clip(owner.replace(/\s+/g, " "), 60)}\` ${isCertain ? "has" : "seems to have"} no \`${name}\`.${advice}`;
  findings.add(file, key, message, isCertain ? "error" : "warning");
}
