import { beforeAll, describe, expect, test } from "vitest";
import type { Compiler, Diagnostic, PreparedScript, ScriptModule, ToolScope } from "../ports/compiler.js";
import type { Tool } from "../tools/tool.js";

const GET: Tool = {
  server: "shop",
  name: "get-order",
  inputSchema: { type: "object", properties: { id: { type: "number" } }, required: ["id"] },
  outputSchema: { type: "object", properties: { total: { type: "number" } }, required: ["total"] },
};
const SCOPE: ToolScope = { servers: ["shop", "slow"], tools: new Map([["shop", [GET]]]) };
const MODULE: ScriptModule = {
  entry: "main.ts",
  files: {
    "main.ts":
      'import { twice } from "./lib/math.js";\nexport default (input, context) => [twice(input.n), context];',
    "lib/math.ts": "\nexport const twice = (n: number): number => n * 2;",
  },
  inputSchema: { type: "object", properties: { n: { type: "number" } } },
};

/** Runs code in this realm. The scripts here are the suite's own and use no script global. */
async function run({ code }: PreparedScript, ...args: unknown[]): Promise<unknown> {
  // oxlint-disable-next-line no-eval -- evaluating the code is the behaviour under test
  const main: unknown = globalThis.eval(code);
  if (typeof main !== "function") throw new TypeError("The code's value is no function.");
  const value: unknown = await Reflect.apply(main, undefined, args);
  return value;
}

/** Registers the tests that every `Compiler` must pass. */
export function describeCompiler(create: () => Compiler): void {
  describe("Compiler", () => {
    let compiler: Compiler;
    beforeAll(() => {
      compiler = create();
      return () => compiler.close();
    });
    const errorsOf = async (source: string | ScriptModule): Promise<Diagnostic[]> => {
      const script = await compiler.prepare(source);
      const { diagnostics } = script.diagnostics.length > 0 ? script : await script.check(SCOPE);
      return diagnostics.filter(({ severity }) => severity === "error");
    };

    test.for([
      "return 7",
      "const n: number = await Promise.resolve(3);\nn + 4",
      "```ts\nreturn 7\n```",
      "async () => 7",
      "export default async () => 7",
      "async function go() { return 7 }",
      "(async () => 7)()",
    ])("gives the value of %j", async (source) => {
      expect(await errorsOf(source)).toEqual([]);
      expect(await run(await compiler.prepare(source))).toBe(7);
    });

    test("reports a syntax error at the author's position, as a diagnostic", async () => {
      const { diagnostics } = await compiler.prepare("```js\nconst a = 1;\n  }\n```");
      expect(diagnostics[0]).toMatchObject({ severity: "error", line: 3, column: 3 });
    });

    test("refuses an empty script", async () => {
      expect(await errorsOf(" // nothing\n")).toHaveLength(1);
    });

    test("maps a line of the code to the author's line", async () => {
      const script = await compiler.prepare("interface A {\n  a: 1;\n}\n\nthrow new Error('here');");
      const line = script.code.split("\n").findIndex((text) => text.includes("here")) + 1;
      expect(script.locate(line)).toEqual({ line: 5 });
    });

    test("lists the keys under tools as they are written", async () => {
      const script = await compiler.prepare(
        "const { shop } = tools; shop.get_order(); Object.keys(tools.slow);",
      );
      expect(script.mentions).toEqual(
        expect.arrayContaining([{ server: "shop", name: "get_order" }, { server: "slow" }]),
      );
      expect((await compiler.prepare("tools[String(1)].x()")).mentions).toEqual([{ name: "x" }]);
    });

    test("says whether a script can catch a failed call", async () => {
      expect((await compiler.prepare("try { await tools.a.b() } catch {}")).handlesErrors).toBe(true);
      expect((await compiler.prepare("await tools.a.b()")).handlesErrors).toBe(false);
    });

    test("names the results that a line reads", async () => {
      const script = await compiler.prepare("const r = await tools.a.b();\nconst n = 1;\nreturn r.rows[n];");
      expect([await script.resultsReadAt(2), await script.resultsReadAt(3)]).toEqual([
        [],
        [{ server: "a", name: "b" }],
      ]);
    });

    test.for([
      'await tools.shop["get-order"]({ id: 1 })',
      "(await tools.shop.get_order({ id: 1 })).total",
      "(await tools.slow.anything({ at: 'all' })).rows.map((row) => row.id)",
    ])("accepts %j", async (source) => {
      expect(await errorsOf(source)).toEqual([]);
    });

    test.for([
      "await tools.shopp.get_order({ id: 1 })",
      "await tools.shop.getOrder({ id: 1 })",
      "await tools.shop.get_order({})",
      "await tools.shop.get_order({ id: '1' })",
      "await tools.shop.get_order({ id: 1, limit: 2 })",
      "(await tools.shop.get_order({ id: 1 })).totl",
      "tools.shop.get_order({ id: 1 }).total",
      "await fetch('/orders')",
    ])("rejects %j on its line", async (source) => {
      expect(await errorsOf(`const a = 1;\n${source}`)).toMatchObject([{ line: 2 }]);
    });

    test("keeps concurrent checks apart", async () => {
      const found = await Promise.all(
        Array.from({ length: 20 }, (_, index) => errorsOf(`${"\n".repeat(index)}missing`)),
      );
      expect(found.map(([error]) => error?.line)).toEqual(found.map((_, index) => index + 1));
    });

    test("rejects a check whose signal is aborted", async () => {
      const script = await compiler.prepare("return 1");
      await expect(script.check(SCOPE, { signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow(
        "stop",
      );
    });

    test("keeps a session's variables and their types", async ({ onTestFinished }) => {
      onTestFinished(() => void Reflect.deleteProperty(globalThis, "keptOrder"));
      const inSession = (source: string, scope?: string): Promise<PreparedScript> =>
        compiler.prepare(source, { session: { scope } });
      await run(await inSession("const keptOrder = 1;"));
      expect(await run(await inSession("let keptOrder = 2; keptOrder"))).toBe(2);
      expect(Reflect.get(globalThis, "keptOrder")).toBe(2);

      const first = await inSession("const order = await tools.shop.get_order({ id: 1 });");
      const { scope } = await first.check(SCOPE);
      const count = async (source: string, from?: string): Promise<number> =>
        (await (await inSession(source, from)).check(SCOPE)).diagnostics.length;
      expect([await count("order.total", scope), await count("order.totl", scope)]).toEqual([0, 1]);
      expect([await count("order.totl", first.scope), await count("order")]).toEqual([0, 1]);
    });

    test("bundles a module, and names its files", async () => {
      const script = await compiler.prepare(MODULE);
      const line = script.code.split("\n").findIndex((text) => text.includes("* 2")) + 1;
      expect(await errorsOf(MODULE)).toEqual([]);
      expect(await run(script, { n: 4 }, "context")).toEqual([8, "context"]);
      expect(script.locate(line)).toEqual({ line: 2, file: "lib/math.ts" });
      const drifted = {
        ...MODULE,
        inputSchema: { type: "object", properties: { count: { type: "number" } } },
      };
      expect(await errorsOf(drifted)).toMatchObject([{ file: "main.ts", line: 2 }]);
    });

    test("has a version, and can be closed twice", async () => {
      const other = create();
      expect(other.version).toBe(compiler.version);
      await other.close();
      await expect(other.close()).resolves.toBeUndefined();
    });
  });
}
