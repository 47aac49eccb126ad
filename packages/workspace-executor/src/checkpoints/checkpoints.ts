import { mkdirSync, readlinkSync, rmdirSync, symlinkSync } from "node:fs";
import { TypecallError } from "@typecall/core";
import { MAX_FILE_BYTES } from "../files/files.js";
import type { Isolation } from "../isolation/isolation.js";
import type {
  Change,
  CheckpointResult,
  DiffInput,
  DiffResult,
  RollbackInput,
  RollbackResult,
} from "../operations.js";
import type { Operation } from "../options.js";
import { ifPossible, isUnder } from "../paths.js";
import { Serial } from "../serial.js";
import { sha256 } from "../state-files.js";
import { pacer } from "../tree/pace.js";
import { diffFromHead } from "./git-diff.js";
import { filePatch, MAX_PATCH_CHARS } from "./patch.js";
import { type Difference, differences, scan } from "./scan.js";
import { CheckpointStore, type Entry, type Manifest } from "./store.js";

function hasContent(entry: Entry | undefined): entry is Entry {
  return entry?.kind === "file" || entry?.kind === "link";
}

function changesOf(found: readonly Difference[]): Change[] {
  return found
    .filter(({ before, after }) => hasContent(before) || hasContent(after))
    .map(({ path, before, after }) => ({
      path,
      change: hasContent(before) ? (hasContent(after) ? "modified" : "deleted") : "added",
    }));
}

/** Saves and restores the working tree. It never runs git on the host, which would obey the tree's attributes. */
export class Checkpoints {
  readonly #isolation: Isolation;
  readonly #store: CheckpointStore;
  readonly #serial = new Serial();

  constructor(isolation: Isolation, folder: string) {
    this.#isolation = isolation;
    this.#store = new CheckpointStore(folder);
  }

  checkpoint(operation: Operation): Promise<CheckpointResult> {
    return this.#serial.run(async () => {
      const manifest = await this.#capture(operation);
      const id = this.#store.save(manifest, "");
      this.#store.prune();
      return { id, files: manifest.entries.filter(hasContent).length };
    });
  }

  /** Goes by the checkpoint's ignore rules, so an edit to `.gitignore` cannot get `.env` deleted as new. */
  rollback(input: RollbackInput, operation: Operation): Promise<RollbackResult> {
    const { guard } = this.#isolation;
    return this.#serial.run(async () => {
      const { id, manifest } = this.#load(input.id);
      const current = await this.#capture(operation, manifest.rules);
      return guard.during(async () => {
        const found = differences(current, manifest).filter(({ path }) => !guard.protects(path));
        const pace = pacer(operation.signal);
        for (const { after } of found) {
          await pace();
          if (hasContent(after)) this.#store.get(after);
        }
        const undo = this.#store.save(current, "-undo");
        await this.#apply(found);
        this.#store.prune();
        return { id, files: changesOf(found), undo };
      });
    });
  }

  diff({ since, path = "" }: DiffInput, operation: Operation): Promise<DiffResult> {
    const { tree } = this.#isolation;
    return this.#serial.run(async () => {
      const scope = tree.resolve(path);
      if ((since ?? this.#store.latest() ?? "HEAD") === "HEAD")
        return diffFromHead(this.#isolation, scope, operation);
      const { id, manifest } = this.#load(since, ' Or give "HEAD", or run git diff with exec.');
      const current = await scan(tree, {
        digest: sha256,
        known: manifest,
        rules: manifest.rules,
        signal: operation.signal,
      });
      const found = differences(manifest, current).filter((each) => isUnder(scope, each.path));

      const pace = pacer(operation.signal);
      let patch = "";
      let truncated = false;
      for (const { path: file, before, after } of found) {
        await pace();
        if (!hasContent(before) && !hasContent(after)) continue;
        const next = filePatch(
          file,
          hasContent(before) ? { ...before, bytes: this.#store.get(before) } : undefined,
          hasContent(after) ? { ...after, bytes: this.#contentNow(after) } : undefined,
        );
        if (next === undefined || patch.length + next.length > MAX_PATCH_CHARS) truncated = true;
        else patch += next;
      }
      return { since: id, files: changesOf(found), patch, truncated };
    });
  }

  #contentNow({ path, kind }: Entry): Buffer {
    return this.#isolation.tree.at(path, (folder, name) =>
      kind === "link" ? readlinkSync(folder.at(name), "buffer") : folder.read(name, MAX_FILE_BYTES),
    );
  }

  #load(given: string | undefined, otherWays = ""): { id: string; manifest: Manifest } {
    const latest = this.#store.latest();
    const id = given ?? latest;
    const manifest = this.#store.find(id);
    if (id !== undefined && manifest !== undefined) return { id, manifest };
    const advice =
      latest === undefined || latest === id ? "Take one with checkpoint." : `The latest is "${latest}".`;
    throw new TypecallError(
      "unknown_checkpoint",
      `There is no checkpoint${id === undefined ? "" : ` "${id}"`}. ${advice}${otherWays}`,
    );
  }

  async #capture({ signal, emit }: Operation, rules?: Manifest["rules"]): Promise<Manifest> {
    const last = this.#store.find(this.#store.ids().at(-1));
    const known = last && { ...last, entries: last.entries.filter(({ hash }) => this.#store.has(hash)) };
    const manifest = await scan(this.#isolation.tree, {
      digest: (bytes) => this.#store.put(bytes),
      known,
      signal,
      ...(rules && { rules }),
    });
    const skipped = manifest.entries.filter(({ kind }) => kind === "skipped").map(({ path }) => path);
    if (skipped.length > 0) {
      const names =
        skipped.slice(0, 3).join(", ") + (skipped.length > 3 ? ` and ${skipped.length - 3} more` : "");
      emit({
        type: "warning",
        message: `Checkpoints leave alone what is unreadable, special or over 64 MB: ${names}.`,
      });
    }
    return manifest;
  }

  /** It takes no signal: a rollback that has begun is finished. */
  async #apply(found: readonly Difference[]): Promise<void> {
    const { tree } = this.#isolation;
    const pace = pacer();
    for (const { path, before, after } of found.toReversed()) {
      await pace();
      if (before === undefined || (before.kind === "file" && after?.kind === "file") || !tree.has(path))
        continue;
      // A new folder that still holds ignored files stays, unless a file needs its place.
      if (before.kind === "folder" && after === undefined)
        ifPossible(() => tree.at(path, (folder, name) => rmdirSync(folder.at(name))));
      else tree.at(path, (folder, name) => folder.remove(name));
    }
    for (const { path, after } of found) {
      await pace();
      if (after === undefined) continue;
      tree.at(
        path,
        (folder, name) => {
          if (folder.stat(name)?.isDirectory() && after.kind === "folder") return;
          if (after.kind !== "file" || folder.stat(name)?.isDirectory()) folder.remove(name);
          if (after.kind === "folder") mkdirSync(folder.at(name), { mode: after.mode | 0o700 });
          else if (after.kind === "link") symlinkSync(this.#store.get(after), folder.at(name));
          else folder.write(name, this.#store.get(after), after.mode);
        },
        { create: true },
      );
    }
  }
}
