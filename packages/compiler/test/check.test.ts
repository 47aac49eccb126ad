import { readFileSync } from "node:fs";
import { createCompiler } from "@typecall/compiler";
import { afterAll, expect, test } from "vitest";
import { loadMistaken, loadWorking } from "./corpus/load.mjs";
import { createTools } from "./corpus/tools.mjs";
import { findings, scriptsIn, shop } from "./shop.js";

const compiler = createCompiler();
afterAll(() => compiler.close());
const fixture = (name) => scriptsIn(readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), "utf8"));
const errors = (diagnostics) =>
  diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => message);

test.for(fixture("working"))("accepts %s", async (source) => {
  expect(errors(await findings(compiler, source))).toEqual([]);
});

test.for(fixture("mistaken").map((line) => line.split(" ⇒ ")))("rejects %s", async ([source, words]) => {
  expect(errors(await findings(compiler, source)).join("\n")).toContain(words);
});

test.for([
  ["(await tools.shop.seen()).cout", "as seen so far"],
  ["(await tools.shop.get({ id: 1 })).totl ?? 0", "Did you mean `total`?"],
  ['(await tools.shop.get({ id: 1 })).status === "payed"', 'It is one of: "open", "paid"'],
  ["class A extends Object { async load() { return { n: 1 } } } new A().load().n", "await it first"],
  ['if ((await tools.shop.list()).length === 0) return "none"', "Did you mean `orders.length`?"],
  ['"Got " + (await tools.shop.get({ id: 1 }))', "[object Object]"],
  ["await tools.shop.get({ id: 1 }, { retries: 2 })", "ignores a second argument"],
])("only warns of %s", async ([source, words]) => {
  expect(await findings(compiler, source)).toMatchObject([
    { severity: "warning", message: expect.stringContaining(words) },
  ]);
});

test("a second tool of the same name does not break the check", async () => {
  const twice = { servers: ["shop"], tools: new Map([["shop", [...shop, { ...shop[0] }]]]) };
  const { diagnostics } = await (await compiler.prepare("await tools.shop.list(); Math.sum()")).check(twice);
  expect(errors(diagnostics)).toEqual(["`Math` has no `sum`."]);
});

test("points at the key that is wrong, and shows a signature once", async () => {
  const found = await findings(
    compiler,
    "\uFEFF/* 😀 */ const q = {\r\n  limt: 1,\r\n  cursr: String(1),\r\n};\r\nawait tools.shop.list(q);",
  );
  expect(found).toMatchObject([
    { line: 2, column: 3 },
    { line: 3, column: 3 },
  ]);
  expect(found.filter(({ message }) => message.includes("Promise<"))).toHaveLength(1);
});

test("bounds the count and the length of its messages", async () => {
  const found = await findings(
    compiler,
    Array.from({ length: 50 }, (_, n) => `${"x".repeat(3000)}${n};`).join("\n"),
  );
  expect(found).toHaveLength(8);
  expect(found[7].message).toContain("42 more errors");
  expect(Math.max(...found.map(({ message }) => message.length))).toBeLessThan(2100);
});

test("rejects none of the corpus's working scripts, and 95% of its mistaken ones", async () => {
  const all = createTools();
  const servers = [...new Set(all.map(({ server }) => server))];
  const tools = new Map(servers.map((name) => [name, all.filter(({ server }) => server === name)]));
  const rejected = async (scripts) => {
    const verdicts = await Promise.all(
      scripts.map(async ({ code }) => (await compiler.prepare(code)).check({ servers, tools })),
    );
    return scripts.filter((_, index) => errors(verdicts[index].diagnostics).length > 0).map(({ id }) => id);
  };
  const mistaken = loadMistaken();
  expect(
    await rejected([...loadWorking(), ...mistaken.map(({ id, fixed }) => ({ id, code: fixed }))]),
  ).toEqual([]);
  expect((await rejected(mistaken)).length / mistaken.length).toBeGreaterThanOrEqual(0.95);
});
