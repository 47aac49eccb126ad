import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { declareGlobals } from "./declarations.js";

/** JavaScript's own libraries, without the proposals that the executor's engine lacks. */
const WANTED = /^lib\.(?:es5|es20\d\d\.(?!full)\w[\w.]*|esnext\.(?:disposable|intl|iterator))\.d\.ts$/;

/** The files that every check shares. Comments are dropped, since each snapshot holds the text. */
export function libraryFiles(globals: string = declareGlobals()): [path: string, text: string][] {
  const typescript = createRequire(import.meta.url).resolve("typescript/package.json");
  const platform = `@typescript/typescript-${process.platform}-${process.arch}/package.json`;
  const folder = join(dirname(createRequire(typescript).resolve(platform)), "lib");
  const texts = readdirSync(folder)
    .filter((name) => WANTED.test(name))
    .sort((a, b) => Number(b.includes("es5")) - Number(a.includes("es5")))
    .map((name) => readFileSync(join(folder, name), "utf8").replace(/\/\*[\s\S]*?\*\/|^\/\/\/.*/gm, ""));
  // One file is cheaper than many, but a library that is a module has to stay apart.
  const isModule = (text: string): boolean => /^export \{\}/m.test(text);
  const shared = [...texts.filter((text) => !isModule(text)), globals].join("\n");
  return [shared, ...texts.filter(isModule)].map((text, index) => [`/lib${index}.d.ts`, text]);
}
