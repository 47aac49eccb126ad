const MAX_LINES_BACK = 500;

/** Whether a parenthesis that opens right at the start of `text` is still open at its end. */
function staysOpen(text: string): boolean {
  if (!/^(?:["'`]\])?(?:\s*\.raw)?(?:\?\.)?\s*\(/.test(text)) return false;
  let depth = 0;
  for (const [token] of text
    .slice(text.indexOf("("))
    .matchAll(/"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[()]/g)) {
    if (token === "(") depth++;
    else if (token === ")" && --depth === 0) return false;
  }
  return true;
}

/**
 * The line on which a call of `name` starts. QuickJS places a call at the last expression among its
 * arguments, which may be lines further down. This runs for every call, so it scans instead of parsing.
 */
export function callLine(lines: readonly string[], line: number, column: number, name: string): number {
  const own = lines[line - 1] ?? "";
  if (own.includes(`${name}(`)) return line;
  let below = own.slice(0, column - 1);
  for (let above = line - 1; above > 0 && above > line - MAX_LINES_BACK; above--) {
    const text = lines[above - 1] ?? "";
    below = `${text}\n${below}`;
    const at = text.lastIndexOf(name);
    if (at !== -1 && staysOpen(below.slice(at + name.length))) return above;
  }
  return line;
}
