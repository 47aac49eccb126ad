import { readFileSync } from "node:fs";
import {
  type Compiler,
  isIdentifier,
  isJsonObject,
  nameTable,
  type PreparedScript,
  parseJson,
  type Tool,
  type ToolScope,
  TypecallError,
  type Verdict,
} from "@typecall/core";
import { guess } from "./guess.js";
import {
  type Prepared,
  type RelativeImport,
  type Replies,
  type Script,
  TOO_COMPLEX,
  unprepared,
} from "./process/protocol.js";
import { CheckerFailure, Queue } from "./process/queue.js";

/** The limits of a compiler. */
export interface CompilerOptions {
  /** How long reading or checking one script may take before the checker counts as hung. Defaults to 20,000. */
  readonly timeoutMs?: number;
  /** How many requests may wait. Past it, one is refused with the code `busy`. Defaults to 1,024. */
  readonly maxQueued?: number;
}

/** The compiler that {@link createCompiler} makes. */
export interface TypeScriptCompiler extends Compiler {
  /**
   * The files that one file of a module imports by a relative path. To gather a module, read the first
   * candidate of each that exists and ask again. A file with a syntax error may give none; `prepare` reports it.
   */
  importsOf(file: string, text: string): Promise<readonly RelativeImport[]>;
}

const listIds = new WeakMap<readonly Tool[], number>();
let lastId = 0;

function idOf(list: readonly Tool[]): number {
  const id = listIds.get(list) ?? ++lastId;
  listIds.set(list, id);
  return id;
}

function readVersion(): string {
  const manifest = parseJson(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  const { version, dependencies } = isJsonObject(manifest) ? manifest : {};
  const typescript = isJsonObject(dependencies) ? dependencies.typescript : undefined;
  return [version, typescript].filter((part) => typeof part === "string").join("+typescript.");
}

function limit(name: keyof CompilerOptions, value: number): number {
  if (Number.isInteger(value) && value >= 1 && value <= 1e9) return value;
  throw new TypecallError(
    "invalid_options",
    `${name} is ${String(value)}. Set it to a whole number from 1 to 1000000000.`,
  );
}

/** The lists that a check can need, so that its cost does not follow the size of the pool. */
function listsFor({ mentions }: Prepared, { servers, tools }: ToolScope): [string, readonly Tool[]][] {
  if (mentions.some(({ server }) => server === undefined)) return [...tools];
  const keys = new Set(mentions.map(({ server = "" }) => server));
  const aliases = [...keys].every((key) => tools.has(key))
    ? undefined
    : nameTable(servers.filter((name) => !isIdentifier(name)));
  return Array.from(keys, (key) => (tools.has(key) ? key : (aliases?.get(key) ?? key))).flatMap((server) => {
    const list = tools.get(server);
    return list === undefined ? [] : [[server, list]];
  });
}

/** Whether a check with `lists` is the one that was made with all of `expected`. */
function isExpected(lists: readonly [string, readonly Tool[]][], { tools }: ToolScope): boolean {
  return lists.length === tools.size && lists.every(([server, list]) => tools.get(server) === list);
}

function present(
  queue: Queue,
  script: Script,
  { verdict: early, ...prepared }: Replies["prepare"],
  expected?: ToolScope,
): PreparedScript {
  const { segments, ...plain } = prepared;
  return {
    ...plain,
    locate(line) {
      const segment = segments.find(
        ({ firstLine, lineCount }) => line >= firstLine && line < firstLine + lineCount,
      );
      return (
        segment && {
          line: line - segment.firstLine + 1,
          ...(segment.file !== undefined && { file: segment.file }),
        }
      );
    },
    resultsReadAt: (line) => queue.send({ kind: "reads", script, line }),
    async check(scope, { signal } = {}): Promise<Verdict> {
      if (prepared.diagnostics.length > 0) return { diagnostics: prepared.diagnostics };
      const lists = listsFor(prepared, scope);
      if (early && expected?.servers === scope.servers && isExpected(lists, expected)) return early;
      const request = { kind: "check", script, servers: scope.servers } as const;
      const isSent = lists.every(([, list]) => listIds.has(list));
      const known =
        isSent &&
        (await queue.send(
          { ...request, lists: lists.map(([server, list]) => [server, idOf(list)]) },
          signal,
        ));
      if (known !== false && known !== "needs tools") return known;
      const verdict = await queue.send(
        { ...request, lists: lists.map(([server, list]) => [server, idOf(list), list]) },
        signal,
      );
      if (verdict === "needs tools")
        throw new CheckerFailure({ cause: "failed", detail: "it lost the tools" });
      return verdict;
    },
  };
}

/**
 * Creates a compiler and starts warming it up. It works in a process of its own, which never keeps Node
 * alive, ends with its parent, and is replaced if it dies or hangs. Throws `invalid_options` for a bad limit.
 */
export function createCompiler({
  timeoutMs = 20_000,
  maxQueued = 1024,
}: CompilerOptions = {}): TypeScriptCompiler {
  const queue = new Queue(limit("timeoutMs", timeoutMs), limit("maxQueued", maxQueued));
  return {
    version: readVersion(),
    async prepare(source, { session, environment, expected } = {}) {
      const script = {
        id: ++lastId,
        source,
        session: typeof source === "string" ? session : undefined,
        ...(environment && { environment }),
      };
      try {
        // On Node a verdict also depends on files, which may change.
        const scope = environment === undefined ? expected?.scope : undefined;
        const ahead = scope && {
          servers: scope.servers,
          lists: Array.from(scope.tools, ([server, list]) => [server, listIds.get(list) ?? -1] as const),
        };
        const reply = await queue.send({ kind: "prepare", script, ...ahead }, expected?.signal);
        return present(queue, script, reply, scope);
      } catch (error) {
        // Two fresh parsers overflowing on the same text is the text's doing.
        if (!(error instanceof CheckerFailure) || error.loss.cause !== "crashed") throw error;
        return present(queue, script, unprepared([TOO_COMPLEX]));
      }
    },
    guess,
    importsOf: (file, text) => queue.send({ kind: "imports", file, text }),
    close: () => queue.close(),
  };
}
