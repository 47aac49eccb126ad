import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, posix } from "node:path";
import { serverFS } from "typescript/fs";
import type { API, Diagnostic, Snapshot } from "typescript/sync";
import { FolderView, type Found } from "./folder-view.js";
import { libraryFiles } from "./library.js";
import { wellFormed } from "./type-checker.js";

const OWN_PACKAGES = "/[typecall]/node_modules";
const load = createRequire(import.meta.url);

/** Loaded only when needed, as in the sandbox's checker. */
function typescript(): typeof import("typescript/sync") {
  // `require` gives the module that is named.
  return load("typescript/sync") as typeof import("typescript/sync");
}

/** Node's types, which come with the compiler so that a workspace need not have them. */
function ownViews(): FolderView[] {
  const types = load.resolve("node-types/package.json");
  const manifests = {
    "@types/node": types,
    "undici-types": createRequire(types).resolve("undici-types/package.json"),
  };
  return Object.entries(manifests).map(
    ([name, file]) =>
      new FolderView({
        root: realpathSync(dirname(file)),
        rootInside: `${OWN_PACKAGES}/${name}`,
        hidden: [],
      }),
  );
}

/**
 * TypeScript over Node's types and one folder's modules. It starts on first use. TypeScript has no file
 * system but the views given here, and reads no `tsconfig.json`, so it loads no plugin.
 */
export class NodeChecker {
  #api: API | undefined;
  #library = new Map<string, string>();
  /** Kept until the next check has its own, so that unchanged files are not parsed again. */
  #last: Snapshot | undefined;
  #script = { path: "", text: "" };
  #views: readonly FolderView[] = [];

  /** The faults of type in `text`, as a module at `path`. */
  diagnose(text: string, path: string, view: FolderView): readonly Diagnostic[] {
    const { ModuleDetectionKind, ModuleKind, ModuleResolutionKind, ScriptTarget } = typescript();
    this.#script = { path, text: wellFormed(text) };
    this.#views = [...ownViews(), view];
    this.#api ??= this.#start();
    const snapshot = this.#api.createSnapshot({
      fileNotifications: { invalidateAll: true },
      createPrograms: [
        {
          rootFiles: [path, ...this.#library.keys()],
          compilerOptions: {
            noLib: true,
            noEmit: true,
            strict: false,
            allowJs: true,
            allowImportingTsExtensions: true,
            resolveJsonModule: true,
            types: ["node"],
            typeRoots: [`${OWN_PACKAGES}/@types`],
            customConditions: ["node"],
            target: ScriptTarget.ESNext,
            module: ModuleKind.Preserve,
            moduleResolution: ModuleResolutionKind.Bundler,
            moduleDetection: ModuleDetectionKind.Force,
          },
        },
      ],
    });
    this.#last?.dispose();
    this.#last = snapshot;
    return snapshot.getProjects()[0]?.program.getSemanticDiagnostics(path) ?? [];
  }

  close(): void {
    this.#api?.close();
    this.#api = this.#last = undefined;
  }

  #find(path: string): Found | undefined {
    return this.#views.map((view) => view.find(path)).find(({ kind }) => kind !== "unknown");
  }

  #given(path: string): string | undefined {
    return path === this.#script.path ? this.#script.text : this.#library.get(path);
  }

  #start(): API {
    const { API } = typescript();
    this.#library = new Map(libraryFiles(""));
    const isAbove = (path: string): boolean =>
      [this.#script.path, `${OWN_PACKAGES}/@types/`].some((each) => each.startsWith(posix.join(path, "/")));
    return new API({
      cwd: "/",
      useCaseSensitiveFileNames: true,
      fs: {
        fileExists: (path) => this.#given(path) !== undefined || this.#find(path)?.kind === "file",
        directoryExists: (path) => isAbove(path) || this.#find(path)?.kind === "folder",
        readFile: (path) =>
          this.#given(path) ?? this.#views.find((view) => view.find(path).kind === "file")?.read(path),
        realpath: (path) => {
          const found = this.#find(path);
          return found !== undefined && "path" in found ? found.path : path;
        },
        getAccessibleEntries: () => ({ files: [], directories: [], symlinks: undefined }),
        stat: serverFS.fakeStat,
        writeFile: serverFS.noop,
        removeFile: serverFS.noop,
      },
    });
  }
}
