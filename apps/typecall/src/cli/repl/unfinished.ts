import { parseSync } from "oxc-parser";

/** Whether more lines could mend a script: its only fault is that it ends too soon. */
export function isUnfinished(source: string): boolean {
  const { errors } = parseSync("script.ts", `${source}\n`, { sourceType: "module" });
  return errors.some(({ message, labels: [label] }) => {
    if (label === undefined) return false;
    if (!message.startsWith("Unterminated"))
      return label.start > source.length || isBareTry(message, label.start, source);
    // Only a template or a comment may span lines.
    return /^(?:`|\}|\/\*)/.test(source.slice(label.start));
  });
}

function isBareTry(message: string, offset: number, source: string): boolean {
  return message.startsWith("Missing catch") && source.slice(offset).trim() === "";
}
