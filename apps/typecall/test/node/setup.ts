import { spawnSync } from "node:child_process";
import { createMemoryJournal } from "@typecall/core";
import { defineTool, openTypecall } from "typecall";
import { onTestFinished } from "vitest";
import { scratch } from "../cli/scratch.js";

export const hasBubblewrap =
  Boolean(process.env.TYPECALL_REQUIRE_ISOLATION) ||
  spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0;

/** These tests hold on either backend, and take the one that confines if it is there. */
export const isolation = hasBubblewrap ? "bubblewrap" : "none";

const PROJECT = {
  "package.json": { name: "project", type: "module" },
  "src/sum.ts": `import { rate } from "./rate.js";
import { Unit, Row } from "./units";
export function sum(rows: Row[]): number { return rows.reduce((total, { n }) => total + n, 0) * rate }
export const describe = (count: number): { text: string } => ({ text: count + " " + Unit.Piece });`,
  "src/rate.ts": "export const rate: number = 1;",
  "src/units/index.ts": 'export enum Unit { Piece = "pc" }\nexport interface Row { n: number }',
  "src/late.mts": "export default await Promise.resolve(__dirname.split('/').at(-1) as string);",
  "src/old.cjs": 'module.exports = Object.fromEntries([["level", require("./level")]]);',
  "src/level.json": "1",
  "src/plain.js": "export const word = 'one';",
  "node_modules/esm-only/package.json": { type: "module", exports: "./main.js" },
  "node_modules/esm-only/main.js":
    "export const shout = (text) => text.toUpperCase(); export const untyped = 1;",
  "node_modules/esm-only/main.d.ts": "export declare function shout(text: string): string;",
  "node_modules/classic/index.js": 'for (const name of ["twice"]) exports[name] = (n) => n * 2;',
};

/** Typecall on Node over a project, with one tool that writes. */
export async function open(files = PROJECT, config = {}) {
  const place = scratch(files);
  const sent: unknown[] = [];
  const put = defineTool({
    server: "shop",
    name: "put",
    inputSchema: { type: "object", properties: { id: {} } },
    handler: (args) => sent.push(args),
  });
  const typecall = await openTypecall(
    { workspace: { root: place.cwd, isolation, executor: "node" }, ...config },
    { cwd: place.cwd, env: place.env, tools: [put], journal: createMemoryJournal() },
  );
  onTestFinished(() => typecall.close());
  return { ...place, typecall, sent };
}
