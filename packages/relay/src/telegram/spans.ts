import markdownIt, { type MarkdownIt, type Token } from "markdown-it";

/** A stretch of text in one style. Only styles that Telegram can combine are ever set together. */
export interface Span {
  readonly text: string;
  readonly bold?: boolean;
  readonly italic?: boolean;
  readonly strike?: boolean;
  readonly quote?: boolean;
  readonly href?: string;
  readonly code?: boolean;
  /** Makes it a block of code in this language, which may be empty. */
  readonly pre?: string;
}

type Style = Omit<Span, "text">;

interface Node {
  readonly token: Token;
  readonly children: Node[];
}

const MAX_HREF_CHARS = 2000;
/** A wider cell is not padded to, or one long cell would blow up every row. */
const MAX_COLUMN_CHARS = 40;

function parser(hasTables: boolean): MarkdownIt {
  // These rules would swallow text: an unused definition, and the brackets around an address.
  const made = markdownIt({ html: false }).disable([
    "reference",
    "autolink",
    ...(hasTables ? [] : ["table"]),
  ]);
  // Targets are judged below, where one that is no web address becomes text.
  made.validateLink = () => true;
  made.normalizeLink = (url) => url;
  return made;
}

const PARSERS = [parser(true), parser(false)];

function treeOf(tokens: readonly Token[]): Node[] {
  const open: Node[][] = [[]];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    const node = { token, children: treeOf(token.children ?? []) };
    open.at(-1)?.push(node);
    if (token.nesting > 0) open.push(node.children);
  }
  return open[0] ?? [];
}

/** A span as text alone, with its link's target in sight. */
export function plainOf({ text, href }: Span): string {
  return href === undefined || href === text ? text : `${text} (${href})`;
}

/** Telegram silently drops a link to a host with no dot, such as `localhost`, and its target with it. */
function isLinkable(target: string): boolean {
  const isWeb = /^https?:\/\/\S+$/i.test(target) && target.length <= MAX_HREF_CHARS && URL.canParse(target);
  return isWeb && new URL(target).hostname.includes(".");
}

function link({ token, children }: Node, style: Style): Span[] {
  const target = String(token.attrGet(token.type === "image" ? "src" : "href") ?? "");
  const title = String(token.attrGet("title") ?? "");
  const inner = isLinkable(target) && style.href === undefined ? { ...style, href: target } : style;
  const spans = inline(children, inner);
  if (spans.every(({ text }) => text.trim() === "")) spans.push({ ...inner, text: target });
  else if (inner === style && target !== "" && spans.map(plainOf).join("") !== target)
    spans.push({ ...style, text: ` (${target})` });
  return title === "" ? spans : [...spans, { ...style, text: ` (${title})` }];
}

/** The marks in `2*3*4`, in a glob and in `__init__` are meant to be seen, and hiding them changes the sense. */
function isNotEmphasis({ token, children }: Node, before: string): boolean {
  if (token.markup === "__") return /^\w+$/.test(children.map((child) => child.token.content).join(""));
  if (token.markup === "*" && /^\.\w/.test(children[0]?.token.content ?? "")) return true;
  return (token.markup === "*" ? /[a-z\d/]/i : /[\d/]/).test(before);
}

function inline(nodes: readonly Node[], style: Style): Span[] {
  return nodes.flatMap((node, index): Span[] => {
    const { type, content, markup } = node.token;
    if (type === "link_open" || type === "image") return link(node, style);
    if (type === "softbreak" || type === "hardbreak") return [{ ...style, text: "\n" }];
    if (type === "s_open") return inline(node.children, { ...style, strike: true });
    if (type === "em_open" || type === "strong_open") {
      const mark = { ...style, text: markup };
      if (isNotEmphasis(node, nodes[index - 1]?.token.content.at(-1) ?? ""))
        return [mark, ...inline(node.children, style), mark];
      return inline(node.children, { ...style, [type === "em_open" ? "italic" : "bold"]: true });
    }
    if (type === "code_inline" && style.href === undefined) return [{ text: content, code: true }];
    return type === "inline" ? inline(node.children, style) : [{ ...style, text: content }];
  });
}

function joined(groups: readonly Span[][], separator: string): Span[] {
  return groups
    .filter((spans) => spans.length > 0)
    .flatMap((spans, index) => (index === 0 ? spans : [{ text: separator }, ...spans]));
}

/** Puts `prefix` after each line break, except within blocks of code, which must stay as they are. */
function indented(spans: readonly Span[], prefix: string): Span[] {
  return spans.map((span) =>
    span.pre === undefined ? { ...span, text: span.text.replaceAll("\n", `\n${prefix}`) } : span,
  );
}

function code({ info, content }: Token): Span[] {
  const text = content.replace(/\n$/, "");
  const label = info.trim();
  if (/^[\w+#.-]{0,32}$/.test(label) && text.trim() !== "") return [{ text, pre: label }];
  // What follows the opening fence is more than a language, as in a fence of one line.
  return [{ text: [label, text].filter((line) => line !== "").join("\n"), pre: "" }];
}

function table({ children }: Node): Span[] {
  const rows = children
    .flatMap((section) => section.children)
    .map((row) => row.children.map((cell) => inline(cell.children, {}).map(plainOf).join("")));
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, Math.min(MAX_COLUMN_CHARS, row[column]?.length ?? 0)), 1),
  );
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | "));
  lines.splice(1, 0, widths.map((width) => "-".repeat(width)).join("-|-"));
  return [{ text: lines.map((line) => line.trimEnd()).join("\n"), pre: "" }];
}

function quote(node: Node): Span[] {
  const spans = blocks(node.children, "\n\n");
  // A line that starts with `>=` is a comparison.
  if (spans[0]?.text.startsWith("=")) return [{ text: ">" }, ...spans];
  // Telegram's quotes hold no code, link or other quote.
  return spans.some((span) => span.code || span.quote || span.pre !== undefined || span.href !== undefined)
    ? [{ text: "> " }, ...indented(spans, "> ")]
    : spans.map((span) => ({ ...span, quote: true }));
}

function item({ token, children }: Node): Span[] {
  const marker = token.info === "" ? "• " : `${token.info}${token.markup} `;
  return [{ text: marker }, ...indented(blocks(children, "\n"), "   ")];
}

function block(node: Node): Span[] {
  switch (node.token.type) {
    case "heading_open":
      return inline(node.children, { bold: true });
    case "fence":
    case "code_block":
      return code(node.token);
    case "blockquote_open":
      return quote(node);
    case "bullet_list_open":
    case "ordered_list_open":
      return joined(node.children.map(item), "\n");
    case "table_open":
      return table(node);
    case "hr":
      return [{ text: "———" }];
    default:
      return inline(node.children, {});
  }
}

function blocks(nodes: readonly Node[], separator: string): Span[] {
  return joined(nodes.map(block), separator);
}

/** Whether every character that cannot be markup is still there. */
function keepsAll(source: string, spans: readonly Span[]): boolean {
  const left = new Map<string, number>();
  for (const { text, href = "", pre = "" } of spans)
    for (const char of text + href + pre) left.set(char, (left.get(char) ?? 0) + 1);
  for (const char of source.replace(/&#?\w+;|[\s!-/:-@[-`{-~]/g, "")) {
    const count = left.get(char) ?? 0;
    if (count === 0) return false;
    left.set(char, count - 1);
  }
  return spans.some(({ text }) => text.trim() !== "");
}

/** The text and styles of Markdown. Where parsing would drop text, the source is given as it is. */
export function spansOf(markdown: string): readonly Span[] {
  const source = markdown.replace(/\p{Cs}/gu, "\ufffd").replaceAll("\0", "\ufffd");
  for (const each of PARSERS) {
    try {
      // A parser drops a table's surplus cells, and whatever is nested too deeply.
      const spans = blocks(treeOf(each.parse(source, {})), "\n\n");
      if (keepsAll(source, spans)) return spans;
    } catch (error) {
      // Thousands of nested marks overflow the stack.
      if (!(error instanceof RangeError)) throw error;
    }
  }
  return [{ text: source }];
}
