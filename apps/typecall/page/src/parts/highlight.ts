import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { parser } from "@lezer/javascript";

/** A stretch of a line, with the class that colours it. */
export interface Token {
  readonly text: string;
  readonly class: string;
}

/** The same classes in the editor and in a script that is only shown. */
export const HIGHLIGHTER = tagHighlighter([
  { tag: tags.keyword, class: "t-keyword" },
  { tag: [tags.string, tags.regexp], class: "t-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "t-number" },
  { tag: tags.comment, class: "t-comment" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], class: "t-function" },
  { tag: tags.typeName, class: "t-type" },
]);

const typescript = parser.configure({ dialect: "ts" });

/** The tokens of each line. `lead` is parsed before the text and left out, to make a fragment whole. */
export function highlight(text: string, lead = ""): Token[][] {
  const lines: Token[][] = [[]];
  const whole = lead + text;
  highlightCode(
    whole,
    typescript.parse(whole),
    HIGHLIGHTER,
    (part, classes) => lines.at(-1)?.push({ text: part, class: classes }),
    () => lines.push([]),
    lead.length,
  );
  return lines;
}
