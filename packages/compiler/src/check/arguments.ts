import { inputType, type Json, type Tool, type TypeNode, validateArguments } from "@typecall/core";
import type { Call } from "../flow/calls.js";
import { remember } from "../flow/heap.js";
import { isPrimitive, type ToolPath, type Value } from "../flow/values.js";
import { keyName, type Node, unwrap } from "../syntax/tree.js";
import { Fit, type Path, pathText } from "./fit.js";
import type { Subject } from "./subject.js";
import { describeMissingTool } from "./tool-names.js";

const MAX_SAMPLE_VALUES = 20_000;

interface Problem {
  readonly path: Path;
  readonly message: string;
  readonly node: Node | undefined;
}

/** The arguments as JSON, as far as the text decides them. What it does not is `null`. */
class Sample {
  isWhole = true;
  /** The paths whose values are exact, and where they are written. */
  readonly exact: Map<string, Node | undefined> = new Map();
  readonly json: Json;
  #size = 0;

  constructor(values: readonly Value[]) {
    this.json = this.#take(values, [], undefined);
  }

  #take(values: readonly Value[], path: Path, node: Node | undefined): Json {
    const [value] = values;
    const wasWhole = this.isWhole;
    this.isWhole = values.length === 1 && path.length < 50 && this.#size++ < MAX_SAMPLE_VALUES;
    const json = value !== undefined && this.isWhole ? this.#takeOne(value, path) : null;
    if (this.isWhole) this.exact.set(JSON.stringify(path), node);
    this.isWhole &&= wasWhole;
    return json;
  }

  #takeOne(value: Value, path: Path): Json {
    if (isPrimitive(value) && (value.literal !== undefined || value.kind === "null"))
      return value.literal ?? null;
    const isWritten = (value.kind === "object" || value.kind === "array") && !value.declared && !value.origin;
    if (
      !isWritten ||
      value.isChanged ||
      value.hasEscaped ||
      value.rest.values.length > 0 ||
      value.own.has("toJSON")
    ) {
      this.isWhole = false;
      return null;
    }
    if (value.assigned.size > 0 || value.spreads.length > 0 || (value.kind === "array" && !value.isLiteral))
      this.isWhole = false;
    const entries = Array.from(value.own, ([name, node]) => {
      const step = value.kind === "array" ? Number(name) : name;
      return [name, this.#take(value.fields.get(name)?.values ?? [], [...path, step], node)] as const;
    });
    return value.kind === "array" ? entries.map(([, json]) => json) : Object.fromEntries(entries);
  }
}

const conditional = new WeakMap<Tool, boolean>();

/** Whether the rule for the value at `path` is the same whatever the other arguments are. */
function standsAlone(tool: Tool, path: Path): boolean {
  if (!conditional.has(tool))
    conditional.set(tool, /"(?:if|not|dependen\w+|oneOf)":/.test(JSON.stringify(tool.inputSchema)));
  let type: TypeNode | undefined = inputType(tool.inputSchema).type;
  for (const step of conditional.get(tool) ? [] : path) {
    const kind = typeof step === "number" ? "array" : "object";
    const [member, other]: TypeNode["members"] = type?.members?.filter((each) => each.kind === kind) ?? [];
    if (other !== undefined || member === undefined) return false;
    if (member.kind === "object") type = member.fields.get(String(step))?.type;
    else if (member.kind === "array") type = member.prefix[Number(step)] ?? member.rest;
  }
  return !conditional.get(tool);
}

function findProblems({ flow, file }: Subject, tool: Tool, call: Call): Problem[] {
  const given = call.arg(0).values;
  const isAbsent = call.args.length === 0 && call.spread === undefined;
  const values = isAbsent ? [flow.heap.container("object")] : given.filter(({ kind }) => kind !== "null");
  const fit = new Fit(flow.heap, file, call.node, flow.toolCalls.get(call)?.size === 1);
  const { type } = inputType(tool.inputSchema);
  const written = call.node.type === "CallExpression" && call.isWritten ? call.node.arguments[0] : undefined;
  const misfits = [
    ...fit.judge(values, type),
    ...(written === undefined ? [] : fit.judgeVariants(written, type)),
  ];
  const problems = new Map<string, Problem>();
  for (const { path, text, node } of misfits) {
    const message = path.length === 0 ? `The argument ${text}` : `Argument \`${pathText(path)}\` ${text}`;
    remember(problems, JSON.stringify(path), () => ({ path, message, node }));
  }
  const sample = new Sample(values);
  if (sample.json === null) return [...problems.values()];
  const exact = validateArguments(tool, sample.json)
    .filter(
      ({ path }) => sample.isWhole || (sample.exact.has(JSON.stringify(path)) && standsAlone(tool, path)),
    )
    .map(({ path, message }) => ({ path, message, node: sample.exact.get(JSON.stringify(path)) }));
  if (sample.isWhole) return exact;
  for (const problem of exact) problems.set(JSON.stringify(problem.path), problem);
  return [...problems.values()];
}

/** A name that only the run's data picks is judged here; one that is written out was judged as a read. */
function checkComputedName(
  { file, pool, findings }: Subject,
  { node }: Call,
  paths: readonly ToolPath[],
): void {
  const callee = node.type === "CallExpression" && !node.optional ? unwrap(node.callee) : undefined;
  if (callee?.type !== "MemberExpression" || keyName(callee.property, callee.computed) !== undefined) return;
  const messages = paths.map(({ server, name }) =>
    server === undefined || name === undefined ? undefined : describeMissingTool(pool, server, name),
  );
  const isGuarded = file.guards.elsewhere(callee) ?? file.guards.elsewhere(callee.object);
  if (messages[0] && messages.every(Boolean) && !isGuarded) findings.add(file, callee.property, messages[0]);
}

/** Finds calls whose arguments no run could get past the call gate. */
export function checkArguments(subject: Subject): void {
  const { flow, file, pool, findings } = subject;
  const isInFile = (node: Node | undefined): node is Node =>
    node !== undefined && file.cells.has(node.type === "Property" ? node.value : node);
  for (const [call, called] of flow.toolCalls) {
    if (!file.cells.has(call.node) || findings.isFull) continue;
    const tools = Array.from(called, ({ server, name }) =>
      server === undefined || name === undefined ? undefined : pool.find(server, name),
    );
    const [tool] = tools;
    if (tool === undefined) checkComputedName(subject, call, [...called]);
    // The same place may also call something else, which these arguments may be meant for.
    if (tool === undefined || call.hasOtherCallees) continue;
    const [problems = [], ...others] = tools.map((each) =>
      each === undefined ? [] : findProblems(subject, each, call),
    );
    if (others.some((each) => each.length === 0)) continue;
    const extra = call.node.type === "CallExpression" && call.isWritten ? call.node.arguments[1] : undefined;
    if (extra !== undefined && problems.length === 0) {
      findings.add(
        file,
        extra,
        `${pool.path(tool)} takes one object, and ignores a second argument.`,
        "warning",
      );
    }
    for (const { message, node } of problems) {
      const signature = findings.once(`\n${pool.signature(tool)}`);
      findings.add(file, isInFile(node) ? node : call.node, `${pool.path(tool)}: ${message}${signature}`);
    }
  }
}
