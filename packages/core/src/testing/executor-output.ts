import { describe, expect, test } from "vitest";
import type { Drive } from "./executor-driver.js";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";

/** Values, logs and displays. */
export function describeOutput(run: Drive): void {
  describe("output", () => {
    test("gives no JSON for undefined", async () => {
      expect((await run("")).completion).toEqual({ status: "ok" });
    });

    test.each([
      ["2n ** 64n", "18446744073709551616"],
      ["[new Map([['a', 1]]), new Map([[{}, 1]]), new Map()]", [{ a: 1 }, [[{}, 1]], []]],
      ["new Set([1, new Date(0)])", [1, "1970-01-01T00:00:00.000Z"]],
      ["Object.assign(new TypeError('x'), { code: 1 })", { name: "TypeError", message: "x", code: 1 }],
      ["[new Uint8Array([1, 2]), new ArrayBuffer(1)]", [[1, 2], [0]]],
      ["((o) => (o.self = o))({ n: 1 })", { n: 1, self: "[Circular]" }],
      ["((o) => [o, o])({ n: 1 })", [{ n: 1 }, { n: 1 }]],
      ["[NaN, /a/g, new Map([[1, 2]]).keys(), new URL('http://a/')]", ["NaN", "/a/g", [1], "http://a/"]],
      ["{ rows: [1, 2].map((id) => tools.a.get({ id })) }", { rows: [{ id: 1 }, { id: 2 }] }],
      ["[std.sleep(5).then(() => [tools.a.get({ id: 1 })])]", [[{ id: 1 }]]],
      ["'a\\0é😀\\ud800'", "a\0é😀\ud800"],
    ])("returns %s legibly", async (expression, expected) => {
      expect((await run(`return ${expression}`)).value).toEqual(expected);
    });

    test("logs as Node does, to any depth", async () => {
      const { logs } = await run(`console.log("%s has %d", "a", 2, [1n], { a: { b: { c: { d: "e" } } } });
        console.error(new Map([["k", new Set([1])]]), new Error("x")); context.log("c")`);
      expect(logs).toEqual([
        "a has 2 [ 1n ] { a: { b: { c: { d: 'e' } } } }",
        "Map(1) { 'k' => Set(1) { 1 } } Error: x",
        "c",
      ]);
    });

    test.each([
      "base64",
      "bytes",
      "bytes.buffer",
      "[...bytes]",
      "{ type: 'Buffer', data: [...bytes] }",
      "String(bytes)",
      "'data:image/jpeg;base64,' + base64",
      "{ type: 'image', mimeType: 'image/gif', data: base64 }",
    ])("displays an image given as %s", async (form) => {
      const { displays } = await run(`const base64 = "${PNG}";
        const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)); display(${form})`);
      expect(displays).toEqual([{ kind: "image", image: { mimeType: "image/png", data: PNG } }]);
    });

    test("displays other values as JSON, and notes bytes that are no image", async () => {
      const { displays, notes } = await run(
        "display({ a: new Set([1]) }); display('done'); display(new Uint8Array(9))",
      );
      expect(displays).toEqual([
        { kind: "json", value: { a: [1] } },
        { kind: "json", value: "done" },
      ]);
      expect(notes).toEqual([expect.stringContaining("not a PNG")]);
    });

    test("keeps to maxImages", async () => {
      const { displays, notes } = await run(`for (let i = 0; i < 9; i++) display("${PNG}")`, {
        limits: { maxImages: 2 },
      });
      expect(displays).toHaveLength(2);
      expect(notes).toHaveLength(1);
    });

    test.each(["'x😀'.repeat(9)", "''"])(
      "keeps logs of %s within maxLogChars and marks the cut",
      async (line) => {
        const { logs } = await run(`for (let i = 0; i < 999; i++) console.log(${line})`, {
          limits: { maxLogChars: 101 },
        });
        expect(logs.at(-1)).toMatch(/cut/);
        expect(logs.length).toBeLessThan(104);
        expect(logs.slice(0, -1).join("")).toMatch(/^[x😀]*$/u);
        expect(logs.slice(0, -1).join("").length).toBeLessThanOrEqual(101);
      },
    );
  });
}
