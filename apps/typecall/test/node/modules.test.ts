import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasBubblewrap, open } from "./setup.js";

const WORKING = [
  [
    `const options = { encoding: "utf8" };
    async function main() { return require("fs").readFileSync("src/level.json", options).split("") }
    if (require.main === module) main()`,
    ["1"],
  ],
  [
    `import { sum, describe } from "./src/sum.ts"; import type { Row } from "./src/units";
    const rows: Row[] = [{ n: 2 }, { n: 3 }]; describe(sum(rows)).text`,
    "5 pc",
  ],
  [
    `import fs from "fs"; import * as path from "node:path"; import { shout, } from "esm-only";
    import classic, { twice } from "classic"; import level from "./src/level.json"; import late from "./src/late.mjs";
    return [fs.existsSync(path.join(__dirname, "src")), shout("a"), twice(2), classic.twice(1), level, late]`,
    [true, "A", 4, 2, 1, "src"],
  ],
  [
    `const { sum } = require("./src/sum"); const { level } = await import("./src/old.cjs").then((m) => m.default);
    [sum([{ n: 1 }]), level, require("esm-only").shout("b"), require("./src/plain.js").word]`,
    [1, 1, "B", "one"],
  ],
  [
    `const early = basename("a/b"); import { basename } from "node:path"; import { createRequire } from "node:module";
    const require = createRequire(import.meta.url);
    [early, require("classic").twice(4), Buffer.from("a").toString("hex"), typeof crypto.subtle.digest, process.env.NOPE]`,
    ["b", 8, "61", "function", null],
  ],
  [
    `await tools.workspace.write({ path: "made.ts", content: "export const made: number = 7" });
    import { made } from "./made.ts"; made`,
    7,
  ],
  [
    `import { mkdirSync, writeFileSync } from "node:fs"; mkdirSync("node_modules/fresh");
    writeFileSync("node_modules/fresh/index.js", "globalThis.added = 8"); require("fresh"); added`,
    8,
  ],
  [
    `let found = "none"; try { found = require("absent") } catch {}
    [found, await import("./absent.js").catch(() => "none"), require("fs").newer?.()]`,
    ["none", "none", null],
  ],
];

test("scripts that load modules pass the check in silence, and run", async () => {
  const { typecall } = await open();
  for (const [script, value] of WORKING) {
    const { diagnostics, error, value: got } = await typecall.run(String(script));
    expect({ script, diagnostics, error, value: got }).toEqual({ script, diagnostics: [], value });
  }
});

const MISTAKEN = [
  ['import { summ } from "./src/sum";\nsumm([])', "error", /no export `summ`. Did you mean `sum`/],
  ['const { total } = await import("./src/sum.js");\ntotal([])', "error", /no export `total`/],
  ['import { sum } from "./src/gone.ts";\nsum([])', "error", /no file "\.\/src\/gone\.ts"/],
  ['await tools.shop.put({}); require("node:fs").readFileSinc("a")', "error", /Did you mean `readFileSync`/],
  ['import fs from "node:fs"; fs.readFileSinc("a")', "error", /Did you mean `readFileSync`/],
  ['import x from "node:files"; x', "error", /Node has no module/],
  ['fs.readFileSync("a")', "error", /import fs from "node:fs"/],
  ['import fs from "node:fs"; await tools.shop.put({ idd: fs })', "error", /idd/],
  ['import { untyped } from "esm-only"; untyped', "warning", /seems to have no export `untyped`/],
  ['import { describe } from "./src/sum"; describe(1).txt', "warning", /Did you mean `text`/],
  ['import { describe } from "./src/sum"; describe("1")', "warning", /'string' is not assignable/],
  ['import { shout } from "esm-only"; return shout()', "warning", /Expected 1 arguments/],
  ['import { readFile } from "fs/promises"; readFile("a", "utf8").trim()', "warning", /await it first/],
  ["process.cwdd()", "warning", /Did you mean `cwd`/],
  ...(hasBubblewrap ? [['import _ from "lodash"; _.sum([])', "error", /not installed/]] : []),
] as const;

test("the check knows the types of Node, of packages and of the workspace's files", async () => {
  const { typecall, write } = await open();
  for (const [script, severity, message] of MISTAKEN) {
    const { diagnostics } = await typecall.check(String(script));
    expect({ script, diagnostics }).toMatchObject({
      script,
      diagnostics: [{ severity, line: 1, message: expect.stringMatching(message) }],
    });
  }
  write("src/sum.ts", "export const summ = (rows: unknown) => 0;");
  expect(await typecall.check(String(MISTAKEN[0][0]))).toEqual({ status: "ok", diagnostics: [] });
});

test("the check reads nothing outside the workspace, and waits on no pipe", async () => {
  const { typecall, cwd, temp } = await open();
  mkdirSync(join(temp, "decoy"));
  writeFileSync(join(temp, "decoy/index.ts"), "export const secretWord = 1;");
  writeFileSync(join(cwd, "via.ts"), 'export * from "../tmp/decoy/index.ts";');
  symlinkSync(join(temp, "decoy/index.ts"), join(cwd, "link.ts"));
  symlinkSync("../../tmp/decoy", join(cwd, "node_modules/linked"));
  symlinkSync("src/rate.ts", join(cwd, "inside.ts"));
  symlinkSync("loop.ts", join(cwd, "loop.ts"));
  spawnSync("mkfifo", [join(cwd, "pipe.ts")]);

  const paths = [
    "./link.ts",
    "linked",
    "../tmp/decoy/index.ts",
    join(temp, "decoy/index.ts"),
    "./via.ts",
    "./pipe.ts",
    "./loop.ts",
  ];
  for (const path of paths) {
    const result = await typecall.check(`import { secretWorb } from "${path}"; secretWorb`);
    expect([path, result.status, JSON.stringify(result).includes("secretWord")]).toEqual([path, "ok", false]);
  }
  const inside = await typecall.check('import { rates } from "./inside.ts"; rates');
  expect(inside.diagnostics[0]?.message).toContain("Did you mean `rate`");
});

test("a failed import is reported at its line", async () => {
  const { typecall, write } = await open();
  write("broken.ts", "export const a: = 1");
  for (const [load, message] of [
    ['import { nope } from "classic"; nope', /does not export nope/],
    ['import { a } from "./broken.ts"; a', /broken\.ts.*\(1:\d+\)/],
    ['await import("./gone.js")', /Cannot find module .*gone\.js/],
  ] as const) {
    const { error } = await typecall.run(`1;\n${load}`, { check: false });
    expect(error).toMatchObject({ code: "script_error", line: 2, message: expect.stringMatching(message) });
  }
});

test("edited files are read again, through other files, in a session and within a script", async () => {
  const { typecall, write } = await open();
  const run = async (script) => {
    const { value, error } = await typecall.run(script, { session: "s" });
    return error ?? value;
  };
  const script = `import { sum } from "./src/sum.ts"; import old from "./src/old.cjs";
    [sum([{ n: 1 }]), require("./src/sum").sum([{ n: 1 }]), old.level, require("./src/plain.js").word]`;
  expect(await run(script)).toEqual([1, 1, 1, "one"]);
  expect(await run('(await import("./src/sum.ts")).sum === sum')).toBe(true);

  write("src/rate.ts", "export const rate: number = 2;");
  write("src/level.json", "2");
  write("src/plain.js", "export const word = 'two';");
  expect(await run(script)).toEqual([2, 2, 2, "two"]);
  expect(
    await run(`require("fs").writeFileSync("src/rate.ts", "export const rate = 30");
      (await import("./src/sum.ts")).sum([{ n: 1 }])`),
  ).toBe(30);
});
