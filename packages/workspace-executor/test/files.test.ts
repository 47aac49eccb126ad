import { chmodSync, linkSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { replaceExactly } from "../src/files/replace.js";
import { filesIn, setUp } from "./setup.js";

test("reads a file named ..notes, by any of its paths, and ranges of lines", async () => {
  const { workspace, root } = await setUp({ "..notes": "1\r\n2\n3", "a/b": "" });
  symlinkSync("../..notes", join(root, "a/link"));

  for (const path of ["..notes", "./a/../..notes", join(root, "..notes"), "a/link"]) {
    expect(await workspace.read({ path })).toEqual({ content: "1\r\n2\n3", totalLines: 3 });
  }
  expect((await workspace.read({ path: "..notes", startLine: 2, endLine: 2 })).content).toBe("2\n");
});

test("refuses every path and link that leads outside", async () => {
  const { workspace, root, outside } = await setUp();
  symlinkSync(outside, join(root, "out"));
  symlinkSync("../outside/new", join(root, "dangling"));

  for (const path of [
    "../outside/decoy.txt",
    join(outside, "decoy.txt"),
    "out/decoy.txt",
    "out/new/deep",
    "dangling",
  ]) {
    const attempts = [
      workspace.read({ path }),
      workspace.write({ path, content: "x" }),
      workspace.edit({ path, oldText: "D", newText: "" }),
      workspace.list({ path }),
      workspace.grep({ path, pattern: "D" }),
      workspace.glob({ pattern: `${path}/*` }),
    ];
    expect(
      (await Promise.allSettled(attempts)).map((each) => each.status === "rejected" && each.reason.code),
    ).toEqual(Array(6).fill("outside_workspace"));
  }
  expect((await workspace.grep({ pattern: "DECOY" })).matches).toEqual([]);
  expect(filesIn(outside)).toEqual(["decoy.txt"]);
});

test("says what is wrong with what it cannot read, and never waits on a pipe", async () => {
  const { workspace, sh, root } = await setUp({
    "a/b": "",
    binary: Buffer.from([1, 0, 2]),
    big: "line\n".repeat(1e6),
  });
  await sh("mkfifo pipe; ln -s loop loop");
  const codes = {
    absent: "not_found",
    a: "not_a_file",
    "a/b/c": "not_a_folder",
    pipe: "not_a_file",
    loop: "bad_path",
    binary: "binary_file",
    big: "too_large",
  };

  for (const [path, code] of Object.entries(codes)) {
    await expect(workspace.read({ path })).rejects.toMatchObject({
      code,
      message: expect.not.stringContaining(root),
    });
  }
  expect((await workspace.read({ path: "big", startLine: 1e6 })).content).toBe("line\n");
});

test("writes by replacing, keeps the mode, makes folders and reports a status", async () => {
  const { workspace, root, outside, events } = await setUp();
  linkSync(join(outside, "decoy.txt"), join(root, "tool"));
  chmodSync(join(root, "tool"), 0o751);
  await workspace.write({ path: "tool", content: "new" });
  await workspace.write({ path: "a/b/c", content: "4oKs", encoding: "base64" });

  expect(readFileSync(join(outside, "decoy.txt"), "utf8")).toBe("DECOY");
  expect(statSync(join(root, "tool")).mode & 0o777).toBe(0o751);
  expect(filesIn(root)).toEqual(["a", "a/b", "a/b/c", "tool"]);
  expect(events.at(-1)).toEqual({ type: "status", message: "write a/b/c (3 B)" });
});

test.each([
  ["UTF-8 with a mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
])("an edit keeps %s and mixed line ends", async (_, encode) => {
  const { workspace, root } = await setUp({ a: encode("é\none\r\ntwo\r\nend") });
  await workspace.edit({ path: "a", oldText: "one\ntwo", newText: "$&\nü" });

  expect(readFileSync(join(root, "a"))).toEqual(encode("é\n$&\r\nü\r\nend"));
});

test("an edit must match once, and parallel edits all hold", async () => {
  const { workspace, text } = await setUp({ a: "x\n  y = 1\nx\n" });
  const edit = (oldText, newText, more = {}) => workspace.edit({ path: "a", oldText, newText, ...more });

  await expect(edit("x", "z")).rejects.toThrow("2 times in a (lines 1, 3)");
  await expect(edit("y=1", "z")).rejects.toThrow("resembles line 2");
  await Promise.all([edit("x", "z", { replaceAll: true }), edit("1", "2")]);
  expect(text("a")).toBe("z\n  y = 2\nz\n");
});

test("an edit of CRLF text is the edit of its LF form", () => {
  const lines = fc.string({ unit: fc.constantFrom("a", "b", "\n"), maxLength: 12 });
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  fc.assert(
    fc.property(lines, lines.filter(Boolean), lines, (around, oldText, newText) => {
      const text = `${around}${oldText}${around}\n`;
      expect(replaceExactly(crlf(text), { path: "a", oldText, newText, replaceAll: true }).text).toBe(
        crlf(text.split(oldText).join(newText)),
      );
    }),
    { seed: 1 },
  );
});

const PROJECT = {
  ".gitignore": "dist/\n*.log\n",
  "src/.gitignore": "!keep.log\n",
  "src/a.ts": "one\r\nconst Needle = 1;\r\n",
  "src/keep.log": "",
  "src/[id]/b.ts": "needle(",
  "x.log": "needle",
  "dist/a.ts": "needle",
  "node_modules/p/a.ts": "needle",
};

test("lists and globs, without ignored files unless they are named or asked for", async () => {
  const { workspace } = await setUp(PROJECT);
  const glob = async (pattern, more = {}) => (await workspace.glob({ pattern, ...more })).paths;

  expect(await glob("**/*.{ts,log}")).toEqual(["src/[id]/b.ts", "src/a.ts", "src/keep.log"]);
  expect(await glob("**/a.ts", { ignored: true })).toEqual(["dist/a.ts", "node_modules/p/a.ts", "src/a.ts"]);
  expect([
    await glob("dist/*"),
    await glob("./src/a.ts"),
    await glob("*.ts", { path: "src" }),
    await glob("absent/*"),
  ]).toEqual([["dist/a.ts"], ["src/a.ts"], ["src/a.ts"], []]);
  expect(await glob("src/[id]/*.ts")).toEqual(["src/[id]/b.ts"]);
  expect(await workspace.list({ path: "src", limit: 2 })).toEqual({
    entries: [
      { name: ".gitignore", type: "file", bytes: 10 },
      { name: "[id]", type: "directory", bytes: 0 },
    ],
    truncated: true,
  });
});

test("greps by pattern or literal text, within a limit", async () => {
  const { workspace } = await setUp(PROJECT);

  expect(await workspace.grep({ pattern: "N\\w+ = 1;$", glob: "*.ts" })).toEqual({
    matches: [{ path: "src/a.ts", line: 2, column: 7, text: "const Needle = 1;" }],
    truncated: false,
  });
  expect(await workspace.grep({ pattern: "needle", ignoreCase: true, limit: 1 })).toMatchObject({
    matches: [{}],
    truncated: true,
  });
  expect((await workspace.grep({ pattern: "needle(", literal: true })).matches).toHaveLength(1);
  await expect(workspace.grep({ pattern: "needle(" })).rejects.toThrow("literal: true");
});

test("takes globs and patterns as their authors mean them, or says why not", async () => {
  const [page, note] = ["app/(auth)/page.tsx", "app/note.md"];
  const { workspace } = await setUp({ [page]: "é", [note]: "é", "top.md": "é" });
  const grep = async (input) =>
    (await workspace.grep({ pattern: "é", ...input })).matches.map(({ path }) => path);

  for (const pattern of ["app/(auth)/*", "**/(auth)/*", "app/\\(auth\\)/*", "**/*.(ts|tsx)", "**/*.@(tsx)"])
    expect((await workspace.glob({ pattern })).paths).toEqual([page]);
  for (const input of [{ glob: "!*.md" }, { glob: "app/(auth)/*" }, { path: "app", glob: "(auth)/*" }])
    expect(await grep(input)).toEqual([page]);
  expect(await grep({ path: "app", glob: "app/*.md" })).toEqual([note]);
  expect(await grep({ pattern: "^\\p{L}$" })).toHaveLength(3);
  await expect(grep({ pattern: "a[[:space:]]" })).rejects.toThrow("POSIX");
  await expect(workspace.write({ path: "~/a", content: "" })).rejects.toMatchObject({
    code: "outside_workspace",
  });
});

test("gives up on a pattern that would hang the host", async () => {
  const { workspace } = await setUp({ a: `${"a".repeat(60)}!` });

  await expect(workspace.grep({ pattern: "(a+)+$" })).rejects.toMatchObject({ code: "slow_pattern" });
});
