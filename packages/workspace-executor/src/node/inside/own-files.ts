import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";

const ENDINGS = [".ts", ".tsx", ".js", ".mts", ".mjs", ".cts", ".cjs", ".jsx", ".json"];
const load = createRequire(import.meta.filename);

/** Starts a specifier that the script itself imports. The rest is the JSON of `[specifier, parent, edition]`. */
export const FROM_SCRIPT = "typecall-script:";

/** Whether a file is neither a package's nor Typecall's, and so may be edited while a process lives. */
export function isOwn(file: string): boolean {
  return !file.includes("/node_modules/") && dirname(file) !== dirname(import.meta.filename);
}

/** Whether Node 20 cannot read this file as it is. */
export function needsConverting(file: string): boolean {
  return /\.(?:[cm]?ts|[jt]sx)$/.test(file);
}

/** It changes whenever the file does, and is empty if there is none. */
export function stampOf(file: string): string {
  try {
    const stats = statSync(file, { bigint: true });
    return stats.isFile() ? `${stats.ino} ${stats.size} ${stats.ctimeNs}` : "";
  } catch {
    // Whoever loads it reports why it cannot be read.
    return "";
  }
}

/** The file that a path stands for in TypeScript, which leaves endings out or writes `.js` for `.ts`. */
export function completePath(path: string): string | undefined {
  const typed = ["ts", "tsx"].map((ending) => path.replace(/\.([cm]?)jsx?$/, `.$1${ending}`));
  const longer = [path, `${path}/index`].flatMap((stem) => ENDINGS.map((ending) => stem + ending));
  return [...typed, ...longer].find((file) => stampOf(file) !== "");
}

/** The converter is large, so only a process that needs it loads it. */
export function converter(): typeof import("./typescript.js") {
  // The build makes that file from this module.
  return load("./typescript.cjs") as typeof import("./typescript.js");
}
