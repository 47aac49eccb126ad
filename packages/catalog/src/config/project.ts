import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** `cwd` and, inside a git repository, the folders above it up to the repository's root. Nearest first. */
export function projectFolders(cwd: string): string[] {
  const folders: string[] = [];
  for (let folder = resolve(cwd); folder !== dirname(folder); folder = dirname(folder)) {
    folders.push(folder);
    if (existsSync(join(folder, ".git"))) return folders;
  }
  return [resolve(cwd)];
}
