// Node runs these in its module loader's thread.
import { readFileSync } from "node:fs";
import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { MessagePort } from "node:worker_threads";
import { completePath, converter, FROM_SCRIPT, isOwn, needsConverting, stampOf } from "./own-files.js";

let loaded: MessagePort | undefined;
let edition = 0;

export function initialize(port: MessagePort): void {
  loaded = port;
}

/** Node never forgets a module, so each edition of the workspace's own files gets URLs of its own. */
export const resolve: ResolveHook = async (given, context, next) => {
  let [specifier, parentURL] = [given, context.parentURL];
  if (given.startsWith(FROM_SCRIPT)) {
    // See `FROM_SCRIPT`.
    [specifier, parentURL, edition] = JSON.parse(given.slice(FROM_SCRIPT.length)) as [string, string, number];
  }
  const resolved = await Promise.resolve(next(specifier, { ...context, parentURL })).catch(
    (error: unknown) => {
      const isPath = /^(?:\.{0,2}\/|\.{1,2}$|file:)/.test(specifier);
      const tried = isPath
        ? new URL(specifier, parentURL).href
        : error instanceof Error && "url" in error
          ? String(error.url)
          : "";
      const file = tried.startsWith("file:") ? completePath(fileURLToPath(tried)) : undefined;
      if (file === undefined) throw error;
      return next(pathToFileURL(file).href, { ...context, parentURL });
    },
  );
  if (!resolved.url.startsWith("file:")) return resolved;
  const url = new URL(resolved.url);
  if (edition > 0 && isOwn(fileURLToPath(url))) url.searchParams.set("edition", String(edition));
  const isJson = url.pathname.endsWith(".json");
  return { ...resolved, url: url.href, ...(isJson && { importAttributes: { type: "json" } }) };
};

export const load: LoadHook = (url, context, next) => {
  if (!url.startsWith("file:")) return next(url, context);
  const file = fileURLToPath(url);
  if (isOwn(file)) loaded?.postMessage([file, stampOf(file)]);
  if (!needsConverting(file)) return next(url, context);
  const source = readFileSync(file, "utf8");
  const isCommonJs =
    file.endsWith(".cts") || /^\s*(?:module\.exports\b|exports\.\w+\s*=|export\s*=)/m.test(source);
  // Without a source, Node hands the file to `require`.
  if (isCommonJs) return { format: "commonjs", shortCircuit: true };
  return { format: "module", source: converter().toModule(source, file), shortCircuit: true };
};
