import { messageOf, type Tool, TypecallError } from "@typecall/core";
import { API, ModuleDetectionKind, ScriptTarget, type Snapshot } from "typescript/async";
import { createFileSystem, createFileSystemLayer } from "typescript/fs";
import { libraryFiles } from "../typescript/library.js";
import { wellFormed } from "../typescript/type-checker.js";
import { type Cursor, signatureAt, suggestAt } from "./completions.js";
import { DeclaredTools } from "./declared-tools.js";

const SCRIPT = "/script.ts";
const TOOLS = "/tools.d.ts";
const TIMEOUT_MS = 20_000;
const CLOSE_WAIT_MS = 500;
const MAX_PENDING = 32;

/** Something that may stand at a place in a script. */
export interface Suggestion {
  readonly label: string;
  /** What replaces the script from `from` up to the cursor. */
  readonly text: string;
  readonly from: number;
  readonly kind: "tool" | "field" | "function" | "variable" | "value" | "keyword";
  readonly isOptional?: true;
  readonly type?: string;
  /** A tool's signature with its description, or another name's doc comment. */
  readonly doc?: string;
}

/** The best 100 matches for what has been typed since `from`, best first. */
export interface Suggestions {
  readonly from: number;
  readonly items: readonly Suggestion[];
}

/**
 * Answers an editor's questions about a script, which may be unfinished. An offset counts UTF-16 code units.
 * Pass the same array of tools until they change. Rejects with `checker_failed`, `busy`, `closed` or
 * `invalid_options`.
 */
export interface Editor {
  /** Servers, tools, arguments, enum values, result fields (observed ones too), variables and globals. */
  suggest(source: string, offset: number, tools: readonly Tool[]): Promise<Suggestions>;
  /** The signature of the call that the offset is inside. */
  signature(source: string, offset: number, tools: readonly Tool[]): Promise<string | undefined>;
  /** Ends its process, which until then keeps Node alive. It may be called twice. */
  close(): Promise<void>;
}

interface Process {
  readonly api: API;
  readonly base: Promise<Snapshot>;
}

function within<T>(ms: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("it gave no answer in time")), ms);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function start(): Process {
  const files: [string, string][] = [...libraryFiles(), [TOOLS, ""], [SCRIPT, ""]];
  const api = new API({ cwd: import.meta.dirname });
  const compilerOptions = {
    noLib: true,
    types: [],
    strict: false,
    target: ScriptTarget.ESNext,
    moduleDetection: ModuleDetectionKind.Force,
  };
  const base = api.createSnapshot({
    fileSystem: createFileSystem(files),
    createPrograms: [{ rootFiles: files.map(([path]) => path), compilerOptions }],
    userPreferences: { includeCompletionsForModuleExports: false },
  });
  return { api, base };
}

/** Creates an editor's helper. It starts a TypeScript process of its own on first use, so it never delays a check. */
export function createEditor(): Editor {
  const pools = new WeakMap<readonly Tool[], DeclaredTools>();
  let current: Process | undefined;
  let pending = 0;
  let isClosed = false;

  async function stop(process: Process | undefined): Promise<void> {
    if (current === process) current = undefined;
    // A process that has died, as on Ctrl-C in a terminal, fails this request or leaves it unanswered.
    if (process !== undefined) await within(CLOSE_WAIT_MS, process.api.close()).catch(() => {});
  }

  function asking<T>(
    question: (cursor: Cursor) => Promise<T>,
  ): (text: string, offset: number, pool: readonly Tool[]) => Promise<T> {
    return async (text: string, offset: number, pool: readonly Tool[]): Promise<T> => {
      if (isClosed) throw new TypecallError("closed", "This editor has been closed. Create a new one.");
      if (!Number.isInteger(offset) || offset < 0 || offset > text.length)
        throw new TypecallError(
          "invalid_options",
          `The offset must be a whole number from 0 to ${text.length}.`,
        );
      if (pending >= MAX_PENDING)
        throw new TypecallError("busy", `${MAX_PENDING} questions wait already. Ask again in a moment.`);
      const tools = pools.get(pool) ?? new DeclaredTools(pool);
      pools.set(pool, tools);
      const source = wellFormed(text);
      current ??= start();
      const process = current;

      const answer = async (): Promise<T> => {
        const fileSystem = createFileSystemLayer([
          [TOOLS, wellFormed(tools.declarationsFor(source))],
          [SCRIPT, source],
        ]);
        const snapshot = await (await process.base).update({ fileSystem, ensurePrograms: true });
        try {
          const [project] = snapshot.getProjects();
          if (project === undefined) throw new Error("it made no program");
          return await question({ project, file: SCRIPT, source, offset, tools });
        } finally {
          await snapshot.dispose();
        }
      };
      pending++;
      try {
        return await within(TIMEOUT_MS, answer());
      } catch (cause) {
        void stop(process);
        const reason = messageOf(cause).split("\n", 1)[0];
        throw new TypecallError("checker_failed", `TypeScript failed: ${reason}. Try again.`, { cause });
      } finally {
        pending--;
      }
    };
  }

  return {
    suggest: asking(suggestAt),
    signature: asking(signatureAt),
    close() {
      isClosed = true;
      return stop(current);
    },
  };
}
