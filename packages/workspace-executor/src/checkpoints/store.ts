import { randomBytes } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { TypecallError } from "@typecall/core";
import Type from "typebox";
import { Compile } from "typebox/compile";
import { ifPossible } from "../paths.js";
import { ownedName, readRecord, sha256, writeRecord } from "../state-files.js";

const KEPT_CHECKPOINTS = 50;
/** Another process may have stored contents for a checkpoint that it has yet to record. */
const CONTENT_GRACE_MS = 60 * 60 * 1000;

const Entry = Type.Object({
  path: Type.String(),
  /** `skipped`: too large, unreadable or no regular file. A rollback leaves it alone. */
  kind: Type.Enum(["file", "link", "folder", "skipped"]),
  mode: Type.Integer(),
  /** Of a file's bytes or a link's text. */
  hash: Type.String(),
  /** While this stays the same, so does the hash. Empty if that cannot be told. */
  stamp: Type.String(),
});
export type Entry = Type.Static<typeof Entry>;

const Manifest = Type.Object({
  version: Type.Literal(1),
  entries: Type.Array(Entry),
  /** The ignore rules that were in force, by folder. */
  rules: Type.Array(Type.Tuple([Type.String(), Type.String()])),
});
export type Manifest = Type.Static<typeof Manifest>;

/** One checkout's checkpoints: a manifest each, over contents that are stored once by their hash. */
export class CheckpointStore {
  readonly #manifests: string;
  readonly #contents: string;
  readonly #validator = Compile(Manifest);

  constructor(folder: string) {
    this.#manifests = join(folder, "checkpoints");
    this.#contents = join(folder, "contents");
    for (const each of [this.#manifests, this.#contents]) mkdirSync(each, { recursive: true, mode: 0o700 });
  }

  /** Oldest first. */
  ids(): string[] {
    return readdirSync(this.#manifests)
      .filter((name) => !name.includes("."))
      .sort();
  }

  /** The last one that was asked for, as against those that a rollback takes. */
  latest(): string | undefined {
    return this.ids().findLast((id) => !id.endsWith("-undo"));
  }

  find(id: string | undefined): Manifest | undefined {
    if (id === undefined || !this.ids().includes(id)) return undefined;
    return readRecord(join(this.#manifests, id), (value) => this.#validator.Check(value));
  }

  save(manifest: Manifest, suffix: "" | "-undo"): string {
    const last = Number.parseInt(this.ids().at(-1)?.slice(0, 9) ?? "0", 36);
    const order = Math.max(Date.now(), last + 1)
      .toString(36)
      .padStart(9, "0");
    const id = `${order}${randomBytes(2).toString("hex")}${suffix}`;
    writeRecord(join(this.#manifests, id), manifest);
    return id;
  }

  /** Stores bytes and gives their hash. */
  put(bytes: Buffer): string {
    const hash = sha256(bytes);
    const file = join(this.#contents, hash);
    if (ifPossible(() => statSync(file, { throwIfNoEntry: false }))?.size === bytes.length) return hash;
    const draft = join(this.#contents, ownedName());
    writeFileSync(draft, bytes, { mode: 0o600 });
    renameSync(draft, file);
    return hash;
  }

  has(hash: string): boolean {
    return existsSync(join(this.#contents, hash));
  }

  /** Throws `bad_checkpoint` rather than give bytes that are not the ones stored. */
  get({ path, hash }: Entry): Buffer {
    const bytes = ifPossible(() => readFileSync(join(this.#contents, hash)));
    if (bytes !== undefined && sha256(bytes) === hash) return bytes;
    throw new TypecallError(
      "bad_checkpoint",
      `The checkpoint's copy of ${path} is missing or damaged. Use another checkpoint.`,
    );
  }

  /** Drops the oldest checkpoints, ten at a time, since finding unused contents reads every manifest. */
  prune(): void {
    const ids = this.ids();
    if (ids.length < KEPT_CHECKPOINTS + 10) return;
    const latest = this.latest();
    for (const id of ids.slice(0, -KEPT_CHECKPOINTS))
      if (id !== latest) rmSync(join(this.#manifests, id), { force: true });
    const used = new Set<string>();
    for (const id of this.ids()) for (const { hash } of this.find(id)?.entries ?? []) used.add(hash);
    for (const name of readdirSync(this.#contents).filter((each) => !used.has(each))) {
      const file = join(this.#contents, name);
      ifPossible(() => Date.now() - statSync(file).mtimeMs > CONTENT_GRACE_MS && rmSync(file));
    }
  }
}
