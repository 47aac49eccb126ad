import type { Diagnostic } from "@typecall/core";
import { INPUT, type Read } from "../flow/flow.js";
import { conditionAround, isOperand, isOrdered, type Role, roleOf, rootOf } from "../flow/guards.js";
import { isBuiltInMember, MEMBERS } from "../flow/members.js";
import { isModelled } from "../flow/natives.js";
import { isContainer, isNullish, isToolPath, type Origin, type Value } from "../flow/values.js";
import { type Node, outermost, ownerOf, unwrap } from "../syntax/tree.js";
import { isTypo, kindOf, listed, suggestion, textOf } from "./findings.js";
import { knownKeys, mayHave, resultBehind, valuesAt } from "./keys.js";
import { isJoined } from "./operands.js";
import type { Subject } from "./subject.js";
import { describeToolRead } from "./tool-names.js";
import { isUnconditional } from "./variants.js";

/** A read that only TypeScript can judge. `isCertain` says that its owner is provably one built-in. */
export interface Question {
  readonly subject: Subject;
  readonly read: Read;
  readonly isCertain: boolean;
}

interface Miss {
  readonly read: Read;
  readonly owners: readonly [Value, ...Value[]];
  readonly guard: Role | undefined;
}

function isCalled({ node }: Read): boolean {
  const outer = outermost(node);
  return outer.parent?.type === "CallExpression" && outer.parent.callee === outer;
}

/** Whether the script would throw on finding nothing here. */
function isRelied(read: Read): boolean {
  const outer = outermost(read.node);
  const { parent } = outer;
  if (parent?.type === "MemberExpression") return parent.object === outer;
  return isCalled(read) || (parent?.type === "ForOfStatement" && parent.right === outer);
}

/** The variable that a read's value goes straight into. */
function destinationOf({ node }: Read): Node | undefined {
  if (node.type === "Property") return node.value;
  const { parent } = outermost(node);
  return parent?.type === "VariableDeclarator" ? parent.id : undefined;
}

/** How the script guards a read. `compared` is the weakest: it holds only in a condition or via a variable. */
export function guardOf({ file }: Subject, read: Read): Role | undefined {
  const { node, name } = read;
  const { parent } = outermost(node);
  if (node.type === "Property" && node.value.type === "AssignmentPattern") return "optional";
  if (parent?.type === "AssignmentExpression" && unwrap(parent.left) === node && !isOperand(node))
    return "optional";
  if (parent?.type === "UnaryExpression" && parent.operator === "delete") return "optional";
  const role = node.type === "Property" ? undefined : roleOf(node);
  if (role !== undefined && role !== "compared") return role;
  if (file.guards.testedNames.has(name)) return "tested";
  if (isRelied(read)) return undefined;
  if (node.type === "MemberExpression" && node.optional) return "optional";
  if (conditionAround(node) !== undefined) return "compared";
  const destination = destinationOf(read);
  const uses = destination === undefined ? undefined : file.unit.names.of(destination)?.references;
  // A name that is only taken out, to leave it behind or for later, is not a read.
  if (uses?.length === 0 && node.type === "Property") return "optional";
  return uses?.some((use) => roleOf(use) !== undefined && roleOf(use) !== "compared")
    ? "compared"
    : undefined;
}

function lacks({ flow: { heap } }: Subject, owner: Value, read: Read): boolean {
  const { name } = read;
  if (MEMBERS.get(owner.kind)?.has(name)) return false;
  if (heap.inheritedKeys.has(name) || heap.inheritedKeys.has(undefined)) return false;
  if (owner.kind === "object") return !mayHave(heap, owner, name);
  if (heap.patchesBuiltIns || heap.untraced(name).values.length > 0) return false;
  // JSON has no methods but those of strings, numbers and arrays.
  if (owner.kind === "data")
    return isCalled(read) && !isBuiltInMember(name) && heap.anyUntraced.values.length === 0;
  if (isContainer(owner) && (owner.assigned.has(name) || owner.spreads.length > 0)) return false;
  return (
    MEMBERS.has(owner.kind) && !(/^\d/.test(name) && (owner.kind === "array" || owner.kind === "string"))
  );
}

/** The code that runs only if a guarded read found something. */
function reachOf(node: Node): { start: number; end: number } | undefined {
  const condition = conditionAround(node);
  const { parent } = condition ?? outermost(node);
  if (parent == null || (condition === undefined && parent.type !== "LogicalExpression")) return undefined;
  const isNegative =
    condition !== undefined && /^(?:UnaryExpression|BinaryExpression)$/.test(unwrap(condition).type);
  return {
    start: node.start,
    end: isNegative && parent.type === "IfStatement" ? (parent.parent?.end ?? Infinity) : parent.end,
  };
}

/** Finds reads of members that cannot be there, and gives the ones that TypeScript should look at. */
export function checkReads(subject: Subject): Question[] {
  const { file, findings, flow } = subject;
  const questions: Question[] = [];
  const misses: Miss[] = [];
  for (const read of file.reads) {
    const all = read.owner.values.filter((value) => !isNullish(value));
    // A learned shape comes with untyped data, which keeps it from proving anything else.
    const shaped = all.filter((value) => value.kind !== "data" || !value.origin?.isObserved);
    const [first, ...others] = shaped.length > 0 ? shaped : all;
    if (first === undefined || findings.isFull) continue;
    const owners = [first, ...others] as const;
    if (owners.every(isToolPath)) {
      const messages = flow.heap.patchesBuiltIns
        ? []
        : all.filter(isToolPath).map((owner) => describeToolRead(subject, owner, read));
      const isProbed =
        read.node.type === "MemberExpression" && file.guards.elsewhere(read.node.object) === "probed";
      if (messages[0] && messages.every(Boolean) && !isProbed && !isToolGuarded(subject, read))
        findings.add(file, read.key, messages[0]);
    } else if (owners.every((owner) => lacks(subject, owner, read))) {
      misses.push({ read, owners, guard: guardOf(subject, read) });
    } else if (!flow.heap.patchesBuiltIns && flow.heap.untraced(read.name).values.length === 0) {
      const isCertain = first.kind === "native" && others.length === 0;
      const isOpen = isCertain ? isUnsettled(first.path, read.name) : isLost(subject, read, owners);
      if (isOpen && (guardOf(subject, read) ?? "compared") === "compared")
        questions.push({ subject, read, isCertain });
    }
  }
  const reaches = misses.flatMap(({ read, guard }) => (guard && reachOf(read.node)) ?? []).slice(0, 200);
  for (const miss of misses) {
    const { start } = miss.read.key;
    const isReached = reaches.some(
      (reach) => reach.start < start && start < reach.end && reach.start !== miss.read.node.start,
    );
    if (!findings.isFull && (!isReached || miss.owners[0].kind === "promise")) report(subject, miss);
  }
  return questions;
}

function isToolGuarded(subject: Subject, read: Read): boolean {
  const isUnused =
    read.node.type === "MemberExpression" &&
    isCalled(read) &&
    !subject.file.guards.testedNames.has(read.name);
  const role = isUnused ? roleOf(read.node) : guardOf(subject, read);
  return role !== undefined;
}

function isUnsettled(path: string, name: string): boolean {
  return path !== "globalThis" && path !== "prototype" && !isModelled(`${path}.${name}`);
}

function isLost({ file }: Subject, { node, name }: Read, owners: readonly Value[]): boolean {
  if (
    node.type !== "MemberExpression" ||
    isBuiltInMember(name) ||
    !owners.some(({ kind }) => kind === "unknown")
  )
    return false;
  return rootOf(node, file.unit.names)?.declaration?.type !== "CatchClause";
}

function membersOf(owners: readonly Value[]): string[] {
  const names = owners.flatMap((owner) => {
    if (owner.kind === "object") return knownKeys(owner);
    const kinds = owner.kind === "data" ? (["string", "array", "number"] as const) : [owner.kind];
    return kinds.flatMap((kind) => [...(MEMBERS.get(kind) ?? [])]).filter((name) => !name.startsWith("__"));
  });
  return [...new Set(names)];
}

function severityOf(
  subject: Subject,
  { read, owners, guard }: Miss,
  origin: Origin | undefined,
): Diagnostic["severity"] | undefined {
  const { file } = subject;
  const { node, name } = read;
  const isSlip = isTypo(name, membersOf(owners));
  if (guard !== undefined && !(guard === "compared" && isSlip)) {
    // Such a comparison is false whatever the data, which is seldom what a guard is for.
    const isMeasured =
      guard === "compared" && (isOrdered(node) || (name === "length" && roleOf(node) === guard));
    return (isSlip && isOnlyChoice(node)) || (isMeasured && origin !== undefined) ? "warning" : undefined;
  }
  if (origin?.isObserved) return "warning";
  if (origin !== undefined) {
    const isCast =
      node.type === "MemberExpression" &&
      node.object.type === "ParenthesizedExpression" &&
      node.object.expression.type === "TSAsExpression";
    // A cast right at the read says that the author knows of a field that the schema leaves out.
    return isCast && !isSlip && !isCalled(read) ? undefined : "error";
  }
  const isObject = owners.some(({ kind }) => kind === "object");
  const root = node.type === "MemberExpression" ? rootOf(node, file.unit.names) : undefined;
  // The script tells its own values apart somewhere, and this may be the branch for another kind.
  const isGeneric = node.type === "MemberExpression" && file.guards.isGeneric(node);
  const isExamined = root !== undefined && file.guards.examined.has(root);
  const isOtherKind = isObject
    ? (isExamined || isGeneric) && (!isCalled(read) || !isBuiltInMember(name))
    : isGeneric && isBuiltInMember(name);
  if (isOtherKind && !isSlip) return undefined;
  const owner = ownerOf(node);
  const isAlwaysComputed =
    isOperand(node) && (isSlip || (owner !== undefined && isUnconditional(node, owner)));
  // A text with "undefined" in it may still serve.
  const isComputed = isAlwaysComputed && (isSlip || !isJoined(outermost(node)));
  if (
    isRelied(read) ||
    isComputed ||
    isKeyOfLoop(subject, read) ||
    (!isObject && (isSlip || isBuiltInMember(name)))
  )
    return "error";
  return isSlip || !isObject || name === "length" || isAlwaysComputed ? "warning" : undefined;
}

/** Whether a read takes the variable of a `for…in` loop for an item. */
function isKeyOfLoop({ file }: Subject, { node }: Read): boolean {
  const binding = node.type === "MemberExpression" ? file.unit.names.of(node.object) : undefined;
  const declaration = binding?.declaration?.parent;
  return declaration?.parent?.type === "ForInStatement" && declaration.parent.left === declaration;
}

/** `a.items ?? a.item` tries spellings on purpose. */
function isOnlyChoice(node: Node): boolean {
  const { parent } = outermost(node);
  return (
    parent?.type !== "LogicalExpression" ||
    ![parent.left, parent.right].every((side) => unwrap(side).type === "MemberExpression")
  );
}

function stepTo(name: string): string {
  return /^\d/.test(name) ? `[${name}]` : `.${name}`;
}

function report(subject: Subject, miss: Miss): void {
  const { file, findings, pool } = subject;
  const { read, owners } = miss;
  const [owner] = owners;
  const text = read.node.type === "MemberExpression" ? textOf(file, read.node.object) : "This value";
  if (owners.every(({ kind }) => kind === "promise")) {
    findings.add(
      file,
      read.key,
      `${text} is a promise and has no \`${read.name}\`. Await it first: \`(await …)${stepTo(read.name)}\`.`,
    );
    return;
  }
  const origins = owners.map(resultBehind);
  const origin = origins.find((each) => each?.isObserved) ?? origins.find(Boolean);
  const severity = severityOf(subject, miss, origin);
  if (severity === undefined) return;
  const names = membersOf(owners);
  let message = `${text} is ${owner.kind === "data" ? "JSON data" : kindOf(owner)} and has no \`${read.name}\`.`;
  if (owner.kind === "object" && origin !== undefined) {
    const { server, name } = origin.tool;
    const source =
      name === INPUT.name && server === INPUT.server
        ? "the input schema"
        : `the result of ${pool.path(pool.find(server, name) ?? origin.tool)}`;
    message = `${text} has no field \`${read.name}\`${origin.isObserved ? " as seen so far" : ""} in ${source}.`;
  }
  message += advice(subject, miss, names);
  if (owner.kind === "object" && names.length > 0) message += ` Its fields are: ${listed(names)}.`;
  findings.add(file, read.key, message, severity);
}

const STAND_INS = new Map([
  ["array.size", "length"],
  ["array.has", "includes"],
  ["array.contains", "includes"],
  ["array.add", "push"],
  ["array.append", "push"],
  ["string.contains", "includes"],
  ["string.strip", "trim"],
  ["map.length", "size"],
  ["set.length", "size"],
  ["set.push", "add"],
  ["set.includes", "has"],
]);

const DATE_METHOD =
  /^(?:[gs]et(?:UTC)?(?:Time|FullYear|Month|Date|Day|Hours|Minutes)|toISOString|to\w*DateString)$/;

function advice(subject: Subject, { read, owners: [owner] }: Miss, names: readonly string[]): string {
  const { heap } = subject.flow;
  const { name } = read;
  if (isKeyOfLoop(subject, read)) return " `for…in` gives keys; `for…of` gives items.";
  if (owner.kind !== "object" && DATE_METHOD.test(name))
    return " Make a date of it first: `new Date(value)`.";
  if (owner.kind === "string" && MEMBERS.get("number")?.has(name))
    return " Convert it first: `Number(value)`.";
  if (owner.kind === "number" && MEMBERS.get("string")?.has(name))
    return " Convert it first: `String(value)`.";
  if (owner.kind === "array" && name === "split") return " It is a list already.";
  const standIn = STAND_INS.get(`${owner.kind}.${name}`);
  if (standIn !== undefined) return ` Use \`${standIn}\`.`;
  const isListMember = MEMBERS.get("array")?.has(name);
  if (isContainer(owner) && owner.kind !== "object") {
    if (isListMember) return " Spread it into an array first: `[...value]`.";
    const items = valuesAt(heap, owner, undefined);
    if (items.some((item) => item.kind === "object" && knownKeys(item).includes(name)))
      return " Its items have it: take one, or use `map`.";
  }
  if (owner.kind === "object") {
    for (const key of names.slice(0, 50)) {
      for (const value of valuesAt(heap, owner, key)) {
        const fits =
          value.kind === "array"
            ? isListMember || /^\d/.test(name)
            : value.kind === "object"
              ? knownKeys(value).includes(name)
              : value.kind === "string" && names.length === 1 && MEMBERS.get("string")?.has(name);
        if (fits) return ` Did you mean \`${key}${stepTo(name)}\`?`;
      }
    }
    if (isListMember) return " It is not an array.";
  }
  return suggestion(name, names);
}
