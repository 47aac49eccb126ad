import { readlinkSync } from "node:fs";
import { TypecallError } from "@typecall/core";
import { MAX_FILE_BYTES } from "../files/files.js";
import { ifPossible } from "../paths.js";
import type { Folder } from "../tree/folder.js";
import type { Tree } from "../tree/tree.js";
import { type Found, ignoreRulesIn, walk } from "../tree/walk.js";
import type { Entry, Manifest } from "./store.js";

const MAX_ENTRIES = 200_000;
/** A file that changed this recently may change again without its times showing it. */
const SETTLED_MS = 2000;

export interface ScanOptions {
  /** Gives the hash of some bytes, and may store them. */
  readonly digest: (bytes: Buffer) => string;
  /** An earlier manifest, whose hashes stand for files that have not changed. */
  readonly known: Manifest | undefined;
  /** Ignore rules to use in place of the tree's own. */
  readonly rules?: Manifest["rules"];
  readonly signal: AbortSignal;
}

function entryOf(
  { path, folder, entry: { name } }: Found,
  known: Entry | undefined,
  digest: ScanOptions["digest"],
): Entry {
  const stats = ifPossible(() => folder.stat(name));
  const base = { path, mode: (stats?.mode ?? 0) & 0o777, hash: "", stamp: "" };
  if (stats === undefined) return { ...base, kind: "skipped" };
  if (stats.isDirectory())
    return { ...base, kind: ifPossible(() => folder.inside(name, () => true)) ? "folder" : "skipped" };

  const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  if (known?.stamp === stamp) return known;
  const kind = stats.isSymbolicLink() ? "link" : "file";
  const bytes = ifPossible(() =>
    kind === "link" ? readlinkSync(folder.at(name), "buffer") : folder.read(name, MAX_FILE_BYTES),
  );
  if (bytes === undefined) return { ...base, kind: "skipped" };
  return { ...base, kind, hash: digest(bytes), stamp: Date.now() - stats.ctimeMs > SETTLED_MS ? stamp : "" };
}

/** Describes the working tree, without what is ignored. */
export async function scan(tree: Tree, options: ScanOptions): Promise<Manifest> {
  const known = new Map(options.known?.entries.map((entry) => [entry.path, entry]));
  const rules = new Map(options.rules);
  const rulesFor = (folder: Folder): string | undefined => {
    const text = options.rules === undefined ? ignoreRulesIn(folder) : undefined;
    if (text !== undefined) rules.set(folder.path, text);
    return rules.get(folder.path);
  };
  const entries: Entry[] = [];
  await walk(tree, { rulesFor, signal: options.signal }, (found) => {
    if (entries.push(entryOf(found, known.get(found.path), options.digest)) <= MAX_ENTRIES) return;
    throw new TypecallError(
      "too_large",
      `The workspace has over ${MAX_ENTRIES} files. Name its build output and data in .gitignore.`,
    );
  });
  return { version: 1, entries, rules: [...rules] };
}

/** A path whose entry differs between two manifests. */
export interface Difference {
  readonly path: string;
  readonly before: Entry | undefined;
  readonly after: Entry | undefined;
}

/** In path order, so a folder comes before its contents. What either side skipped is left out. */
export function differences(older: Manifest, newer: Manifest): Difference[] {
  const befores = new Map(older.entries.map((entry) => [entry.path, entry]));
  const afters = new Map(newer.entries.map((entry) => [entry.path, entry]));
  const skipped = [...older.entries, ...newer.entries]
    .filter(({ kind }) => kind === "skipped")
    .map(({ path }) => `${path}/`);
  return [...new Set([...befores.keys(), ...afters.keys()])]
    .sort()
    .map((path) => ({ path, before: befores.get(path), after: afters.get(path) }))
    .filter(
      ({ before, after }) =>
        before?.kind !== after?.kind ||
        before?.hash !== after?.hash ||
        (before?.kind === "file" && before.mode !== after?.mode),
    )
    .filter(({ path }) => !skipped.some((prefix) => `${path}/`.startsWith(prefix)));
}
