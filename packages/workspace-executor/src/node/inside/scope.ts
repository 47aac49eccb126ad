import { Script } from "node:vm";
import type { Modules } from "./modules.js";

const HANDOVER = "__typecallScope";
/** How a session's script creates a top-level variable. */
const DECLARED = /"([A-Za-z_$][\w$]*)" in globalThis/g;

/**
 * The names that only scripts see. Packages keep Node's own timers, which make no request to the host, and
 * keep Node's `URL` when a session has a variable of that name.
 */
export class Scope {
  readonly #modules: Modules;
  readonly #nodeGlobals: ReadonlySet<string>;
  readonly #own: Record<string, unknown>;
  #read: () => Record<string, unknown>;

  constructor(modules: Modules, own: Record<string, unknown>, nodeGlobals: ReadonlySet<string>) {
    this.#modules = modules;
    this.#nodeGlobals = nodeGlobals;
    this.#own = own;
    this.#read = () => ({ ...own });
  }

  /** Runs a program on its own lines, and gives its completion value. */
  evaluate(code: string, filename: string): unknown {
    // A saved script runs in the middle of a job, and has no part in its session.
    const isSaved = filename.startsWith("saved-");
    const values = isSaved ? { ...this.#own } : this.#read();
    for (const [, name = ""] of code.matchAll(DECLARED)) {
      if (this.#nodeGlobals.has(name) && !(name in values)) values[name] = Reflect.get(globalThis, name);
    }
    const names = `{${Object.keys(values).join()}}`;
    const handOver = (read: () => Record<string, unknown>): Record<string, unknown> => {
      if (!isSaved) this.#read = read;
      return values;
    };
    Object.defineProperty(globalThis, HANDOVER, { value: handOver, configurable: true });
    return new Script(`{let ${names}=${HANDOVER}(()=>(${names}));${code}\n}`, {
      filename,
      // Node takes a module's namespace here too, which its types leave out.
      importModuleDynamically: (specifier) => this.#modules.import(specifier) as never,
    }).runInThisContext();
  }
}
