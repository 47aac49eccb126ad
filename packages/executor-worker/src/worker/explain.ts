import { createRequire } from "node:module";
import type { AnyNode, CallExpression, NewExpression, Node } from "acorn";

const MAX_QUOTED_CHARS = 60;
const MAX_REMEMBERED = 256;
const ENGINE_MESSAGE = /^not a |^Cannot |is not iterable$/;

/** A place in the job's code, counted from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** A better message and line for an error. */
export interface Explanation {
  readonly message: string;
  readonly line?: number | undefined;
  /** The names that may have been missing, if the error comes from calling or reading something absent. */
  readonly keys?: readonly string[];
}

const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/^cannot read property 'Symbol\.(?:asyncI|i)terator' of (\w+)$/, "$1 is not iterable"],
  [/^cannot read property '(.*)' of (undefined|null)$/s, "Cannot read properties of $2 (reading '$1')"],
  [/^cannot set property '(.*)' of (undefined|null)$/s, "Cannot set properties of $2 (setting '$1')"],
  [/^cannot convert BigInt to number$/i, "Cannot mix BigInt and other types, use explicit conversions"],
  [/^Date value is NaN$/, "Invalid time value"],
  [/^empty array$/, "Reduce of empty array with no initial value"],
  [/^invalid 'in' operand$/, "Cannot use 'in' operator to search in a value that is not an object"],
  [/^circular reference$/, "Converting circular structure to JSON"],
  [/^(\S+) is not initialized$/, "Cannot access '$1' before initialization"],
  [/^string too long$/, "Invalid string length"],
];

function childrenOf(node: AnyNode): AnyNode[] {
  const isNode = (value: unknown): value is AnyNode =>
    typeof value === "object" && value !== null && "type" in value;
  return Object.values(node).flat().filter(isNode);
}

function parse(code: string): AnyNode[] {
  // Loaded on the first error, so that a worker starts without it.
  const acorn = createRequire(import.meta.url)("acorn") as typeof import("acorn");
  try {
    const nodes: AnyNode[] = [acorn.parse(code, { ecmaVersion: "latest", locations: true })];
    for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
    return nodes.sort((a, b) => a.start - b.start || b.end - a.end);
  } catch {
    // Without a tree, errors keep the position that QuickJS gave them.
    return [];
  }
}

function isBuiltIn(callee: string): boolean {
  const found = callee
    .split(".")
    .reduce<unknown>((owner, key) => Reflect.get(Object(owner), key), globalThis);
  return typeof found === "function" || ["display", "search", "recall"].includes(callee);
}

/**
 * Gives QuickJS's bare errors V8's detail, from the job's syntax tree.
 *
 * QuickJS reports the last position that it recorded, not the one that failed: for a call that is its last
 * argument, and for destructuring it is the statement before.
 */
export class Explainer {
  readonly #code: string;
  readonly #known = new Map<string, Explanation>();
  #nodes: AnyNode[] | undefined;
  #lines: string[] | undefined;

  constructor(code: string) {
    this.#code = code;
  }

  /** `builtIn` names the built-in function that threw, and is empty if the script's own code did. */
  explain(original: string, position: Position | undefined, builtIn: string): Explanation {
    const isOwn = ["'", '"'].some((mark) => this.#code.includes(`Error(${mark}${original}${mark}`));
    if (isOwn) return { message: original };
    const rule = REWORDINGS.find(([pattern]) => pattern.test(original));
    const message = rule === undefined ? original : original.replace(...rule);
    if (builtIn === "parse") return { message: `${message}: the text is not valid JSON` };
    if (builtIn !== "") {
      const isBare = /^(?:not an? \w+|value is not iterable)$/.test(message);
      return {
        message: isBare
          ? `${builtIn}() was given a value that is ${message.replace("value is ", "")}`
          : message,
      };
    }
    if (position === undefined) return { message };
    this.#lines ??= this.#code.split("\n");
    // An error that the script makes on this very line needs no parse.
    if (!ENGINE_MESSAGE.test(message) && this.#lines[position.line - 1]?.includes("Error("))
      return { message };
    const key = `${position.line}:${position.column}:${message}`;
    const explanation = this.#known.get(key) ?? this.#locate(message, position);
    if (this.#known.size < MAX_REMEMBERED) this.#known.set(key, explanation);
    return explanation;
  }

  /** The line that a busy script is on. A loop that names no variable has no position of its own. */
  busyLine(line: number): number {
    const at = this.#offset({ line, column: 1 });
    const nodes = (this.#nodes ??= parse(this.#code));
    const isLoop = (node: AnyNode): boolean => /^(?:For|While|DoWhile)Statement$/.test(node.type);
    const loop = nodes.find((node) => node.start >= at && isLoop(node));
    const isBare = !nodes.some(
      (node) => loop && node.type === "Identifier" && node.start > loop.start && node.end <= loop.end,
    );
    return (isBare ? loop?.loc?.start.line : undefined) ?? line;
  }

  #offset({ line, column }: Position): number {
    const before = this.#code.split("\n", line);
    // QuickJS counts columns in UTF-8 bytes.
    const head = Buffer.from(before.pop() ?? "").toString("utf8", 0, Math.max(column - 1, 0));
    return before.reduce((offset, text) => offset + text.length + 1, head.length);
  }

  #locate(message: string, position: Position): Explanation {
    this.#nodes ??= parse(this.#code);
    const at = this.#offset(position);
    const containing = this.#nodes.filter((node) => node.start <= at && at < node.end).reverse();
    const body = containing.findIndex((node) => node.type.includes("Function") && node.start < at);
    const around = body === -1 ? containing : containing.slice(0, body);
    const after = this.#nodes.filter((node) => node.start >= at);

    if (/^not a (?:function|constructor)$/.test(message)) return this.#call(message, at, around);
    if (message.endsWith("is not iterable")) return this.#iteration(message, at, around, after);
    if (message === "Cannot convert undefined or null to object") return this.#destructuring(message, after);
    const property = /\((?:reading|setting) '(.*)'\)$/s.exec(message)?.[1];
    if (property !== undefined) return this.#access(message, property, after);
    const made = around.findLast(
      (node) => node.type === "NewExpression" && this.#text(node.callee).endsWith("Error"),
    );
    return { message, line: made?.loc?.start.line };
  }

  #text(node: Node): string {
    const text = this.#code.slice(node.start, node.end).replace(/\s*\n\s*/g, "");
    return text.length > MAX_QUOTED_CHARS ? `…${text.slice(-MAX_QUOTED_CHARS)}` : text;
  }

  #keyOf(node: AnyNode): string {
    if (node.type !== "MemberExpression") return this.#text(node);
    if (node.property.type === "Literal") return String(node.property.value);
    // Only the run knows the key in `tools[which]`.
    return node.computed && /^tools\b/.test(this.#text(node)) ? "" : this.#text(node.property);
  }

  #call(message: string, at: number, around: readonly AnyNode[]): Explanation {
    const calls = around
      .filter(
        (node): node is CallExpression | NewExpression =>
          node.type === "CallExpression" || node.type === "NewExpression",
      )
      .filter(
        ({ type, callee }) =>
          type === "NewExpression" ||
          callee.type !== "MemberExpression" ||
          callee.computed ||
          at >= callee.object.end,
      )
      .filter(({ callee }) => !isBuiltIn(this.#text(callee)))
      .slice(0, 3);
    const callees = calls.map(({ callee }) => callee);
    const [first, ...others] = callees.map((callee) => this.#text(callee));
    if (first === undefined) return { message: `The value that was called is ${message}` };
    const doubt = others.length === 0 ? "" : ` (or else ${others.join(" or ")} is not)`;
    const keys = callees.map((callee) => this.#keyOf(callee));
    const kind = calls[0]?.type === "NewExpression" ? "constructor" : "function";
    return { message: `${first} is not a ${kind}${doubt}`, line: callees[0]?.loc?.end.line, keys };
  }

  #access(message: string, property: string, after: readonly AnyNode[]): Explanation {
    const members = after.filter((node) => node.type === "MemberExpression");
    const chain = members.filter((node) => node.start === members[0]?.start);
    const member = chain.findLast((node) => this.#keyOf(node) === property);
    if (member === undefined) return { message };
    return { message, line: member.property.loc?.start.line, keys: [this.#keyOf(member.object)] };
  }

  #iteration(
    message: string,
    at: number,
    around: readonly AnyNode[],
    after: readonly AnyNode[],
  ): Explanation {
    const what = message.startsWith("value") ? "" : ` (it is ${message.split(" ")[0]})`;
    for (const node of around) {
      const isLoop = node.type === "ForOfStatement" && at < node.body.start;
      const source = isLoop ? node.right : node.type === "SpreadElement" ? node.argument : undefined;
      if (source === undefined) continue;
      const subject = isLoop && this.#text(node.left).includes("[") ? ", or an item of it," : "";
      return {
        message: `${this.#text(source)}${subject} is not iterable${what}`,
        line: source.loc?.start.line,
      };
    }
    const { pattern, source } = this.#nextPattern("ArrayPattern", after);
    return {
      message: source === undefined ? message : `${source} is not iterable${what}`,
      line: pattern?.loc?.start.line,
    };
  }

  #destructuring(message: string, after: readonly AnyNode[]): Explanation {
    const { pattern, source = "a value" } = this.#nextPattern("ObjectPattern", after);
    if (pattern === undefined) return { message };
    return {
      message: `Cannot destructure ${this.#text(pattern)} from ${source}, as it is undefined or null`,
      line: pattern.loc?.start.line,
    };
  }

  #nextPattern(type: string, after: readonly AnyNode[]): { pattern?: AnyNode | undefined; source?: string } {
    const pattern = after.find((node) => node.type === type);
    const owner = after.find((node) => node.type === "VariableDeclarator" && node.id === pattern);
    return owner?.type === "VariableDeclarator" && owner.init
      ? { pattern, source: this.#text(owner.init) }
      : { pattern };
  }
}
