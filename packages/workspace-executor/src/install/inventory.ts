import { createHash } from "node:crypto";
import { ifPossible } from "../paths.js";
import type { Folder } from "../tree/folder.js";
import { pacer } from "../tree/pace.js";
import type { Tree } from "../tree/tree.js";

/**
 * A hash of the names, sizes, modes and times under some folders, and their size. With `live`, it takes the
 * time of the last change, which no program can set back but no copy keeps.
 */
export async function inventory(
  tree: Tree,
  paths: readonly string[],
  { live }: { live: boolean },
): Promise<{ hash: string; bytes: number }> {
  const hash = createHash("sha256");
  const pace = pacer();
  let bytes = 0;
  async function add(folder: Folder | undefined): Promise<void> {
    if (folder === undefined) return;
    try {
      await pace();
      let lines = `${folder.path}\0`;
      for (const entry of ifPossible(() => folder.entries()) ?? []) {
        const stats = entry.isDirectory() ? undefined : ifPossible(() => folder.stat(entry.name));
        bytes += stats?.size ?? 0;
        lines += `${entry.name}\0${stats?.size} ${stats?.mode} ${live ? stats?.ctimeMs : Math.floor((stats?.mtimeMs ?? 0) / 1000)}\0`;
        if (entry.isDirectory()) await add(ifPossible(() => folder.open(entry.name)));
      }
      hash.update(lines);
    } finally {
      folder.close();
    }
  }
  for (const path of paths) await add(ifPossible(() => tree.open(path)));
  return { hash: hash.digest("hex"), bytes };
}
