import { readFileSync } from "node:fs";
import Module, { createRequire, isBuiltin, register } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { completePath, converter, FROM_SCRIPT, isOwn, needsConverting, stampOf } from "./own-files.js";

const MAX_LISTED_EXPORTS = 20;

type Exports = Record<string, unknown>;

/** The parts of the CommonJS loader that every `require` hook relies on, and that have no types. */
interface Loader {
  _resolveFilename: (
    request: string,
    parent: { filename?: string } | undefined,
    ...rest: unknown[]
  ) => string;
  _extensions: Record<string, (module: { _compile(code: string, file: string): void }, file: string) => void>;
}

/** A script's ways to load modules. If any of the workspace's own files has changed, all are read again. */
export class Modules {
  /** Where a script would be, if it were a file. */
  readonly #file = join(process.cwd(), "[script].js");
  readonly #require = createRequire(this.#file);
  readonly #stamps = new Map<string, string>();
  #imported: MessagePort | undefined;
  #edition = 0;

  constructor() {
    // See `Loader`.
    this.#teach(Module as unknown as Loader);
  }

  /** The names that a script has on Node, besides Node's globals. */
  names(): Exports {
    const [filename, folder] = [this.#file, dirname(this.#file)];
    const require = (specifier: string): unknown => {
      this.#forgetIfEdited();
      return this.#require(specifier);
    };
    // A script is its process's main module, and may ask so before it calls `main()`.
    const module = { exports: {}, filename };
    return {
      module,
      require: Object.assign(require, this.#require, { main: module }),
      __dirname: folder,
      __filename: filename,
      __meta: { url: pathToFileURL(filename).href, dirname: folder, filename },
      __import: (specifier: string, required: string[], optional: string[] = []) =>
        this.#pick(specifier, required, optional),
    };
  }

  import(specifier: string): Promise<Exports> {
    const site = new Error().stack?.replace(/^.*/, "") ?? "";
    return this.#load(specifier).catch((error: unknown) => {
      // It may come from the loader's thread, with nothing of the script in its stack.
      if (error instanceof Error) error.stack += site;
      throw error;
    });
  }

  async #load(specifier: string): Promise<Exports> {
    const load = (url: string): Promise<Exports> => import(url);
    if (isBuiltin(specifier)) return load(specifier);
    if (this.#imported === undefined) {
      const { port1, port2 } = new MessageChannel();
      register("./hooks.cjs", pathToFileURL(import.meta.filename), { data: port2, transferList: [port2] });
      this.#imported = port1;
    }
    this.#forgetIfEdited();
    return load(FROM_SCRIPT + JSON.stringify([specifier, pathToFileURL(this.#file).href, this.#edition]));
  }

  async #pick(specifier: string, required: string[], optional: string[]): Promise<Exports> {
    const whole = await this.import(specifier);
    // Node only guesses the names that CommonJS exports, so the default export is asked too, whatever it is.
    const fallback = Object(whole.default) as Exports;
    const missing = required.find((name) => name !== "*" && !(name in whole) && !(name in fallback));
    if (missing !== undefined) {
      const offered = Object.keys(whole).slice(0, MAX_LISTED_EXPORTS).join(", ") || "nothing";
      throw new SyntaxError(`"${specifier}" does not export ${missing}. It exports: ${offered}.`);
    }
    const read = (name: string): unknown => {
      if (name === "default" && fallback.__esModule === true && name in fallback) return fallback.default;
      return name === "*" ? whole : (name in whole ? whole : fallback)[name];
    };
    return Object.fromEntries([...required, ...optional].map((name) => [name, read(name)]));
  }

  #forgetIfEdited(): void {
    for (let next; (next = this.#imported && receiveMessageOnPort(this.#imported)); ) {
      // Only the hooks post here.
      const [file, stamp] = next.message as [string, string];
      if (!this.#stamps.has(file)) this.#stamps.set(file, stamp);
    }
    if ([...this.#stamps].every(([file, stamp]) => stampOf(file) === stamp)) return;
    for (const file of this.#stamps.keys()) Reflect.deleteProperty(this.#require.cache, file);
    this.#stamps.clear();
    this.#edition++;
  }

  #teach(loader: Loader): void {
    const { _resolveFilename: find, _extensions: extensions } = loader;
    loader._resolveFilename = (request, parent, ...rest) => {
      let file: string;
      try {
        file = find.call(loader, request, parent, ...rest);
      } catch (error) {
        const from = dirname(parent?.filename ?? this.#file);
        const completed = /^[./]/.test(request) ? completePath(resolve(from, request)) : undefined;
        if (completed === undefined) throw error;
        file = find.call(loader, completed, parent, ...rest);
      }
      if (!isBuiltin(file) && isOwn(file) && !this.#stamps.has(file)) this.#stamps.set(file, stampOf(file));
      return file;
    };
    // Node gives this handler every ending that it does not know.
    const plain = extensions[".js"];
    extensions[".js"] = (module, file) => {
      const source = isOwn(file) || needsConverting(file) ? readFileSync(file, "utf8") : "";
      // Node could require an ES module by itself, but would then never read it again.
      const isModule = /^\s*(?:export\s|import\s*[\w{*"'])/m.test(source);
      if (isModule || needsConverting(file)) module._compile(converter().toCommonJs(source, file), file);
      else plain?.(module, file);
    };
  }
}
