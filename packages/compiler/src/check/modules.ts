import { isBuiltin } from "node:module";
import type { ScriptEnvironment } from "@typecall/core";
import type { Diagnostic } from "typescript/sync";
import { quote } from "../emit/edits.js";
import { NODE_GLOBALS, WIDER_ON_NODE } from "../globals.js";
import { importedName, isForeign, type Load, loadAt, loadsOf } from "../syntax/loads.js";
import { isRelative, isUnused, type Unit } from "../syntax/program.js";
import { type Node, outermost, unwrap } from "../syntax/tree.js";
import type { NodeChecker } from "../typescript/node-checker.js";
import { type MissingMember, missingMemberIn } from "../typescript/type-checker.js";
import { clip, textOf } from "./findings.js";
import { ModuleFacts } from "./module-facts.js";
import { guardOf } from "./reads.js";
import type { Subject } from "./subject.js";

const NO_MODULE = new Set([2307, 2591, 2882]);
const NO_EXPORT = new Set([1192, 2305, 2459, 2460, 2613, 2614, 2724]);
const NO_OVERLOAD = 2769;
const WRONG_COUNT = new Set([2554, 2555]);
const WRONG_ARGUMENT = new Set([2322, 2345, 2353, 2561, 2739, 2740, 2741]);

/**
 * Checks a script's use of modules and of Node's globals. Types are their authors' claims, so they warn; only
 * a module or an export that is certainly not there is an error.
 */
export function checkModules(subject: Subject, environment: ScriptEnvironment, checker: NodeChecker): void {
  const { unit } = subject.file;
  const loads = loadsOf(unit).filter(
    ({ node }) => node.type !== "ImportDeclaration" || !isUnused(node, unit.names),
  );
  const usesGlobals = [...unit.names.free.keys()].some(
    (name) => NODE_GLOBALS.has(name) || WIDER_ON_NODE.has(name),
  );
  if (loads.length === 0 && !usesGlobals) return;

  const facts = new ModuleFacts(environment, unit);
  // TypeScript types `require` only in JavaScript files.
  const overloads = loads.flatMap(({ node, specifier }) =>
    node.type === "CallExpression" && specifier !== undefined
      ? `declare function require(id: ${quote(specifier)}): typeof import(${quote(specifier)});`
      : [],
  );
  const rest =
    overloads.length === 0 ? "" : `\n;${overloads.join("")}declare function require(id: any): any;`;
  const diagnostics = checker.diagnose(unit.source.text + rest, facts.scriptPath, facts.view);

  for (const load of loads) {
    const { node, specifier } = load;
    if (specifier === undefined || !facts.isSettled(load)) continue;
    const isUntyped = ({ code, text }: Diagnostic): boolean =>
      NO_MODULE.has(code) && text.includes(`'${specifier}'`);
    if (specifier.startsWith("node:") && !isBuiltin(specifier) && diagnostics.some(isUntyped))
      subject.findings.add(subject.file, node, `Node has no module ${quote(specifier)}.`);
    else if (facts.isMissing(specifier))
      subject.findings.add(subject.file, node, describeMissing(specifier, environment));
  }
  // For a call that fits no overload, TypeScript guesses the result's type.
  const isGuessing = diagnostics.some(({ code }) => code === NO_OVERLOAD);
  for (const diagnostic of diagnostics) {
    if (subject.findings.isFull) return;
    const member = missingMemberIn(diagnostic);
    if (member !== undefined) reportMember(subject, facts, diagnostic.pos, member, isGuessing);
    else if (NO_EXPORT.has(diagnostic.code)) reportImport(subject, facts, diagnostic);
    else if (WRONG_COUNT.has(diagnostic.code) || WRONG_ARGUMENT.has(diagnostic.code))
      reportCall(subject, diagnostic);
  }
}

function describeMissing(specifier: string, { cwd }: ScriptEnvironment): string {
  return isRelative(specifier)
    ? `There is no file ${quote(specifier)}. A script's imports start from ${cwd === "" ? "the workspace's root" : `the workspace's ${cwd}`}.`
    : `The package of ${quote(specifier)} is not installed in the workspace. Install it first, in a line above the import or in an earlier script.`;
}

function reportExport(
  { file, findings }: Subject,
  facts: ModuleFacts,
  load: Load,
  at: Node,
  { name, nearest }: Omit<MissingMember, "type">,
  isRelied: boolean,
): void {
  const { specifier = "" } = load;
  const isAbsent = facts.provesNoExport(specifier, name);
  if (isBuiltin(specifier) && !isAbsent) return;
  const isCertain = isRelied && isAbsent && facts.isSettled(load);
  const advice = nearest === undefined ? "" : ` Did you mean \`${nearest}\`?`;
  const message = `${quote(specifier)} ${isCertain ? "has" : "seems to have"} no export \`${name}\`.${advice}`;
  findings.add(file, at, message, isCertain ? "error" : "warning");
}

function reportImport(subject: Subject, facts: ModuleFacts, { pos, text }: Diagnostic): void {
  const { unit } = subject.file;
  const { declaration, references = [] } =
    [...unit.names.topLevel.values()].find(
      ({ kind, declaration }) =>
        kind === "import" && declaration !== undefined && declaration.start <= pos && pos < declaration.end,
    ) ?? {};
  const load = declaration?.parent == null ? undefined : loadAt(declaration.parent, unit);
  if (declaration === undefined || load === undefined || references.length === 0) return;
  const nearest = /Did you mean '([\w$]+)'\?/.exec(text)?.[1];
  reportExport(subject, facts, load, declaration, { name: importedName(declaration), nearest }, true);
}

/** The load whose whole module `expression` is. */
function moduleBehind(expression: Node | null | undefined, unit: Unit, isFollowed = false): Load | undefined {
  if (expression == null) return undefined;
  const node = unwrap(expression);
  if (node.type === "CallExpression") return loadAt(node, unit);
  if (node.type === "AwaitExpression") return loadAt(unwrap(node.argument), unit);
  const { kind, declaration } = unit.names.of(node) ?? {};
  if (kind === "const" && declaration?.type === "VariableDeclarator" && declaration.id.type === "Identifier")
    return isFollowed ? undefined : moduleBehind(declaration.init, unit, true);
  const load =
    kind === "import" && declaration?.parent != null ? loadAt(declaration.parent, unit) : undefined;
  const name = declaration && importedName(declaration);
  return name === "*" || (name === "default" && isBuiltin(load?.specifier ?? "")) ? load : undefined;
}

function reportMember(
  subject: Subject,
  facts: ModuleFacts,
  pos: number,
  member: MissingMember,
  isGuessing: boolean,
): void {
  const { flow, file, findings } = subject;
  const read = file.reads.find(({ key }) => key.start === pos);
  if (read === undefined || !isForeign(read.node, file.unit) || guardOf(subject, read) !== undefined) return;
  if (member.type.includes(" | ") || flow.heap.untraced(read.name).values.length > 0) return;
  const { node, key } = read;
  const holder = node.type === "Property" ? node.parent?.parent : undefined;
  const owner =
    node.type === "MemberExpression"
      ? node.object
      : holder?.type === "VariableDeclarator"
        ? holder.init
        : undefined;
  const load = moduleBehind(owner, file.unit);
  if (load !== undefined) {
    const uses = node.type === "Property" ? (file.unit.names.of(node.value)?.references ?? []) : [node];
    const isRelied = uses
      .map(outermost)
      .some(
        (use) =>
          Reflect.get(use.parent ?? {}, "callee") === use || Reflect.get(use.parent ?? {}, "object") === use,
      );
    return reportExport(subject, facts, load, key, member, isRelied && !flow.heap.patchesBuiltIns);
  }
  if (isGuessing) return;
  const advice = member.type.startsWith("Promise<")
    ? " It is a promise: await it first."
    : member.nearest && ` Did you mean \`${member.nearest}\`?`;
  const subjectText = owner == null ? "This value" : textOf(file, owner);
  findings.add(file, key, `${subjectText} seems to have no \`${member.name}\`.${advice ?? ""}`, "warning");
}

function reportCall({ file, findings }: Subject, { code, pos, text }: Diagnostic): void {
  const around = file.unit.source.nodes.filter(({ start, end }) => start <= pos && pos < end);
  const call = around.findLast(({ type }) => /^(?:Call|New)Expression$|Function/.test(type));
  const node = around.at(-1);
  if (call === undefined || node === undefined || !("callee" in call) || !isForeign(call.callee, file.unit))
    return;
  // TypeScript widens what a variable holds, and then refuses `"utf8"` as a mere string.
  const isPlain =
    node.type !== "Identifier" ||
    node.parent?.type === "Property" ||
    /type '(?:string|number|boolean)'\.$/.test(text);
  if (!WRONG_COUNT.has(code) && !isPlain) return;
  findings.add(
    file,
    node,
    `By the types of ${textOf(file, call.callee)}: ${clip(text.replace(/\n.*/s, ""), 300)}`,
    "warning",
  );
}
