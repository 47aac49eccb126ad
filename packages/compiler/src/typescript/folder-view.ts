import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
} from "node:fs";
import { join, posix } from "node:path";
import type { ScriptEnvironment } from "@typecall/core";

const MAX_LINKS = 40;
const MAX_FILE_BYTES = 4 * 2 ** 20;
const MAX_TOTAL_BYTES = 32 * 2 ** 20;

/** What is at a path. `unknown` is whatever lies outside, is hidden, or is neither a file nor a folder. */
export type Found =
  { readonly kind: "file" | "folder"; readonly path: string } | { readonly kind: "missing" | "unknown" };

function below(folder: string, path: string): string | undefined {
  return path === folder || path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : undefined;
}

/** One check's read-only view of a folder, by the paths that scripts use. No path or link leads out of it. */
export class FolderView {
  readonly #folder: Pick<ScriptEnvironment, "root" | "rootInside" | "hidden">;
  readonly #found = new Map<string, Found>();
  #bytes = 0;

  constructor(folder: Pick<ScriptEnvironment, "root" | "rootInside" | "hidden">) {
    this.#folder = folder;
  }

  /** What an absolute path leads to, with the path that has no link in it. */
  find(path: string, links = 0): Found {
    const found = this.#found.get(path) ?? this.#look(posix.resolve(path), links);
    this.#found.set(path, found);
    return found;
  }

  /** A file's text, unless it is too large or the check has read enough. */
  read(path: string): string | undefined {
    const found = this.find(path);
    if (found.kind !== "file") return undefined;
    const file = this.#onHost(found.path);
    let fd: number | undefined;
    try {
      fd = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
      const stats = fstatSync(fd);
      // A running command may have put a link in a folder's place since it was looked at.
      const opened = existsSync("/proc/self/fd") ? readlinkSync(`/proc/self/fd/${fd}`) : realpathSync(file);
      const fits = stats.size <= MAX_FILE_BYTES && this.#bytes + stats.size <= MAX_TOTAL_BYTES;
      if (opened !== file || !stats.isFile() || !fits) return undefined;
      this.#bytes += stats.size;
      return readFileSync(fd, "utf8");
    } catch {
      // A file that cannot be read has no types, and so leads to no finding.
      return undefined;
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  }

  #onHost(path: string): string {
    return join(this.#folder.root, below(this.#folder.rootInside, path) ?? "");
  }

  #look(given: string, links: number): Found {
    const { rootInside, hidden } = this.#folder;
    if (given === rootInside) return { kind: "folder", path: given };
    if (below(rootInside, given) === undefined || links > MAX_LINKS) return { kind: "unknown" };
    const parent = this.find(posix.dirname(given), links);
    if (parent.kind !== "folder") return { kind: parent.kind === "unknown" ? "unknown" : "missing" };
    const path = posix.join(parent.path, posix.basename(given));
    if (hidden.some((each) => posix.join(rootInside, each).toLowerCase() === path.toLowerCase()))
      return { kind: "unknown" };
    try {
      const stats = lstatSync(this.#onHost(path), { throwIfNoEntry: false });
      if (stats === undefined) return { kind: "missing" };
      if (stats.isSymbolicLink())
        return this.find(posix.resolve(parent.path, readlinkSync(this.#onHost(path))), links + 1);
      return stats.isFile() || stats.isDirectory()
        ? { kind: stats.isFile() ? "file" : "folder", path }
        : { kind: "unknown" };
    } catch {
      // A name that is too long, or a folder that may not be searched.
      return { kind: "unknown" };
    }
  }
}
