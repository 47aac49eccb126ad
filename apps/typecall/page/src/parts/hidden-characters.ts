/**
 * Characters that take no room, reorder text or pass for a plain space. Tabs and line ends are left alone, and so
 * is the selector that turns a symbol into an emoji.
 */
export const HIDDEN_CHARACTER =
  /(?![\t\n ]|\r\n|(?<=\p{Extended_Pictographic})\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Such as `U+202E`. */
export function codePointName(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}
