import fc from "fast-check";
import { expect, test } from "vitest";
import { Json } from "../../page/src/parts/json.js";
import { Visible } from "../../page/src/parts/text.js";

/** The text of a tree of elements, with `mark` applied to each marker of hidden characters. */
function textOf(node, mark) {
  if (Array.isArray(node)) return node.map((child) => textOf(child, mark)).join("");
  if (typeof node !== "object" || node === null) return node ?? "";
  if (typeof node.type === "function") return textOf(node.type(node.props), mark);
  const text = textOf(node.props.children, mark);
  return node.props.class === "hidden-character" ? mark(text) : text;
}
const restored = (names) =>
  String.fromCodePoint(...names.split(" ").map((name) => Number.parseInt(name.slice(2), 16)));

const HIDDEN = [
  "\u202e",
  "\u2066",
  "\u200b",
  "\u00a0",
  "\u3164",
  "\u{e0041}",
  "\ufe01",
  "\u001b",
  "\u0085",
  "\ud800",
];
const unit = fc.oneof(
  fc.constantFrom(...HIDDEN, '"', "\\", "\n", "n", ":", "1"),
  fc.string({ unit: "binary", maxLength: 1 }),
);
const text = fc.string({ unit });
const json = fc
  .dictionary(text, fc.oneof(text, fc.jsonValue()))
  .map((value) => JSON.stringify(value, null, 2));
const cutJson = fc.tuple(json, fc.nat()).map(([whole, at]) => whole.slice(0, at % (whole.length + 1)));

test.each([
  ["text", Visible, text],
  ["JSON, whole or cut,", Json, fc.oneof(json, cutJson)],
])("%s loses no character and hides none", (_, render, texts) => {
  fc.assert(
    fc.property(texts, (given) => {
      const shown = render({ text: given });
      expect(textOf(shown, restored)).toBe(given);
      expect(Array.from(textOf(shown, String)).filter((character) => HIDDEN.includes(character))).toEqual([]);
    }),
    { seed: 9, numRuns: 200 },
  );
});

test("line ends, tabs and an emoji's selector are left as they are", () => {
  const plain = "a\tb\r\n\u26a0\ufe0f\n";
  expect(textOf(Visible({ text: `${plain}a\ufe0f\r` }), String)).toBe(`${plain}aU+FE0F U+000D`);
});
