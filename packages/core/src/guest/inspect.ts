import { bytesOf, isIterable, tagOf } from "./values.js";

const LINE_WIDTH = 80;
const MAX_DEPTH = 64;
const SHORT_ITEM_CHARS = 24;
const ESCAPES: Readonly<Record<string, string>> = {
  "\n": "n",
  "\t": "t",
  "\r": "r",
  "\b": "b",
  "\f": "f",
  "\\": "\\",
};

function quote(text: string): string {
  const marks = text.includes("${") ? ["'", '"'] : ["'", '"', "`"];
  const mark = marks.find((candidate) => !text.includes(candidate)) ?? "'";
  const escaped = text.replace(/[\\\p{Cc}\p{Cs}]/gu, (char) => {
    const code = char.charCodeAt(0);
    const hex = code.toString(16);
    return `\\${ESCAPES[char] ?? (code > 255 ? `u${hex}` : `x${hex.toUpperCase().padStart(2, "0")}`)}`;
  });
  return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
}

function showKey(key: string | symbol): string {
  if (typeof key === "symbol") return `[${key.toString()}]`;
  if (key === "__proto__") return "['__proto__']";
  return /^[a-zA-Z_]\w*$/.test(key) ? key : quote(key);
}

function showFunction(value: object & { readonly name: string }): string {
  if (Function.prototype.toString.call(value).startsWith("class"))
    return `[class ${value.name || "(anonymous)"}]`;
  return `[${tagOf(value)}${value.name === "" ? " (anonymous)" : `: ${value.name}`}]`;
}

/** Lays entries out on one line if they fit. Otherwise short list items share lines, which saves tokens. */
function layOut(open: string, entries: readonly string[], close: string, depth: number): string {
  if (entries.length === 0) return open + close;
  const line = `${open} ${entries.join(", ")} ${close}`;
  if (line.length + 2 * depth <= LINE_WIDTH && !line.includes("\n")) return line;
  const indent = "  ".repeat(depth + 1);
  const canShare = close === "]" && entries.every((entry) => entry.length <= SHORT_ITEM_CHARS);
  const rows: string[] = [];
  for (const entry of entries) {
    const last = rows.at(-1);
    if (canShare && last !== undefined && indent.length + last.length + entry.length + 3 <= LINE_WIDTH) {
      rows[rows.length - 1] = `${last}, ${entry}`;
    } else rows.push(entry);
  }
  return `${open}\n${indent}${rows.join(`,\n${indent}`)}\n${"  ".repeat(depth)}${close}`;
}

/** Shows a value as Node's `util.inspect` does, but to any depth and length, until `maxValues` were shown. */
export function inspect(root: unknown, maxValues: number): string {
  const ancestors: object[] = [];
  let room = maxValues;

  function each<T>(items: Iterable<T>, count: number, showItem: (item: T) => string): string[] {
    const entries: string[] = [];
    for (const item of items) {
      if (room <= 0) return [...entries, `... ${count - entries.length} more items`];
      entries.push(showItem(item));
    }
    return entries;
  }

  function fields(value: object): string[] {
    const keys = Reflect.ownKeys(value).filter((key) =>
      Object.prototype.propertyIsEnumerable.call(value, key),
    );
    return each(keys, keys.length, (key) => `${showKey(key)}: ${show(Reflect.get(value, key))}`);
  }

  function showError(error: Error, depth: number): string {
    const head = error.message === "" ? error.name : `${error.name}: ${error.message}`;
    const entries = fields(error).filter((entry) => !/^(?:name|message|cause):/.test(entry));
    if (error.cause !== undefined) entries.push(`[cause]: ${show(error.cause)}`);
    if (error instanceof AggregateError) entries.push(`[errors]: ${show(error.errors)}`);
    const text = depth === 0 ? head : `[${head}]`;
    return entries.length === 0 ? text : layOut(`${text} {`, entries, "}", depth);
  }

  function showObject(value: object, depth: number): string {
    if (Array.isArray(value)) return layOut("[", each(value, value.length, show), "]", depth);
    if (value instanceof Date) return Number.isNaN(value.getTime()) ? "Invalid Date" : value.toISOString();
    if (value instanceof RegExp) return String(value);
    if (value instanceof Error) return showError(value, depth);
    if (value instanceof Promise) return "Promise { <not awaited> }";
    // In a session, `URL` may be a script's own variable.
    if (tagOf(value) === "URL" && "href" in value) return `URL { href: ${show(value.href)} }`;
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype === null) return layOut("[Object: null prototype] {", fields(value), "}", depth);
    if (prototype === Object.prototype) return layOut("{", fields(value), "}", depth);
    const tag = tagOf(value);
    if (value instanceof Map || value instanceof URLSearchParams) {
      const entries = each<[unknown, unknown]>(
        value,
        value.size,
        ([key, item]) => `${show(key)} => ${show(item)}`,
      );
      return layOut(value instanceof Map ? `Map(${value.size}) {` : `${tag} {`, entries, "}", depth);
    }
    if (value instanceof Set)
      return layOut(`Set(${value.size}) {`, each(value, value.size, show), "}", depth);
    const bytes = bytesOf(value);
    if (bytes !== undefined) {
      const length = "length" in value ? Number(value.length) : bytes.length;
      return layOut(`${tag}(${length}) [`, each(isIterable(value) ? value : bytes, length, show), "]", depth);
    }
    if (value instanceof Number || value instanceof String || value instanceof Boolean) {
      return `[${tag}: ${show(value.valueOf())}]`;
    }
    // Reading an iterator would use it up.
    if (isIterable(value) && "next" in value) return `[${tag}] { <spread it to see its items> }`;
    const name = tag === "Object" ? value.constructor?.name : tag;
    return layOut(name ? `${name} {` : "{", fields(value), "}", depth);
  }

  function show(value: unknown): string {
    room--;
    if (typeof value === "string") return quote(value);
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "function") return showFunction(value);
    if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
    if (ancestors.includes(value)) return "[Circular]";
    if (ancestors.length >= MAX_DEPTH) return `[${tagOf(value)}]`;
    const text = showObject(value, ancestors.push(value) - 1);
    ancestors.pop();
    return text;
  }

  return show(root);
}
