import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { renderTool } from "@typecall/core";

const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");

/** Compiles `chunks` as one global script, and gives each error with the index of its chunk. */
export function compile(chunks) {
  const folder = mkdtempSync(join(tmpdir(), "typecall-schema-"));
  try {
    writeFileSync(join(folder, "all.ts"), chunks.join("\n"));
    const flags = ["--noEmit", "--strict", "--lib", "es2023", "--pretty", "false", "--skipLibCheck"];
    const { stdout, stderr, status } = spawnSync(process.execPath, [tsc, ...flags, "all.ts"], {
      cwd: folder,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    const owners = chunks.flatMap((chunk, index) => chunk.split("\n").map(() => index));
    const errors = Array.from(stdout.matchAll(/^all\.ts\((\d+),\d+\): (.*)/gm), ([, line, message]) => ({
      index: owners[Number(line) - 1],
      message,
    }));
    if (status !== 0 && errors.length === 0) throw new Error(`tsc failed: ${stdout}${stderr}`);
    return errors;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Declares a tool as the function `name`. */
export function declare(tool, name, options = {}) {
  const { aliases, doc, input, output, argsOptional } = renderTool(tool, options);
  return `${aliases}\n${doc}\ndeclare function ${name}(args${argsOptional ? "?" : ""}: ${input}): ${output};`;
}

/** Whether its type refuses each call, given as `{ tool, args }`. */
export function refusedByType(calls) {
  const chunks = calls.map(
    ({ tool, args }, index) =>
      `${declare({ ...tool, server: `s${index}` }, `f${index}`)}\nf${index}(${JSON.stringify(args)});`,
  );
  const errors = compile(chunks);
  const syntax = errors.find(({ message }) => /TS1\d{3}:/.test(message));
  if (syntax) throw new Error(`${syntax.message} in ${chunks[syntax.index]}`);
  const refused = new Set(errors.map(({ index }) => index));
  return calls.map((_, index) => refused.has(index));
}

/** A tool with these schemas. */
export const toolOf = (inputSchema, more = {}) => ({ server: "s", name: "t", inputSchema, ...more });

/** The schema of an object. */
export const object = (properties, more = {}) => ({ type: "object", properties, ...more });
