import { type Json, parseJson } from "@typecall/core";

/** Parsed JSON, and the integers in it that became strings. */
export interface ExactJson {
  readonly value: Json;
  readonly quoted: readonly string[];
}

function fitsDouble(integer: string): boolean {
  const number = Number(integer);
  return Number.isSafeInteger(number) || (String(number) === integer && BigInt(number) === BigInt(integer));
}

function endOfString(text: string, opening: number): number {
  let at = opening + 1;
  while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

/** `JSON.parse`, except that an integer which a double would change keeps its digits as a string. */
export function parseExactJson(text: string): ExactJson {
  const value = parseJson(text);
  if (!/\d{16}/.test(text)) return { value, quoted: [] };

  // The text is valid JSON by now, so outside strings every digit belongs to a number.
  const tokens = /"|-?\d[\d.eE+-]*/g;
  const quoted: string[] = [];
  let rewritten = "";
  let copied = 0;
  for (let token = tokens.exec(text); token !== null; token = tokens.exec(text)) {
    if (token[0] === '"') {
      tokens.lastIndex = endOfString(text, token.index);
    } else if (/^-?\d{16,}$/.test(token[0]) && !fitsDouble(token[0])) {
      quoted.push(token[0]);
      rewritten += `${text.slice(copied, token.index)}"${token[0]}"`;
      copied = tokens.lastIndex;
    }
  }
  return { value: quoted.length === 0 ? value : parseJson(rewritten + text.slice(copied)), quoted };
}
