import { createRequire } from "node:module";

type Api = typeof import("typescript/sync") & typeof import("typescript/fs");

const load = createRequire(import.meta.url);
let api: Api | undefined;

/** TypeScript's API. It is loaded on first use, so that a first script that needs none of it does not wait. */
export function typescript(): Api {
  // `require` gives the modules that are named.
  api ??= { ...load("typescript/sync"), ...load("typescript/fs") } as Api;
  return api;
}
