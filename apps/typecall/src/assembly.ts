import { writeFile } from "node:fs/promises";
import {
  createMcpPool,
  learnShapes,
  type McpPool,
  type Root,
  renderCatalog,
  type ShapeStore,
  searchTools,
} from "@typecall/catalog";

import type { TypeScriptCompiler } from "@typecall/compiler";

import {
  type Authority,
  type Compiler,
  createRuntime,
  type Journal,
  nearestName,
  TypecallError,
} from "@typecall/core";

import { type Host, savedScriptsMark, statePaths } from "./config/host.js";
import type { Settings } from "./config/load.js";
import { authorityOf, LOCAL, mayUseServer } from "./config/principals.js";
import { createExecutors, type Executors } from "./executors.js";
import { borrowed, closed, lazyCompiler, lazyJournal } from "./lazy.js";
import { originOf } from "./origin.js";
import type { Typecall, TypecallOptions } from "./typecall.js";
import { type WorkspacePart, workspacePart } from "./workspace.js";

/** What only the CLI and the gateway set. */
export interface AssemblyOptions extends Pick<TypecallOptions, "tools" | "sources" | "journal" | "embed"> {
  /** As in `createMcpPool`: pass `[]` if a client will give its roots later. */
  readonly roots?: readonly Root[];
}

/** One principal's {@link Typecall}, with the parts that all principals share. Closing it closes them all. */
export interface Assembly {
  readonly typecall: Typecall;
  /** Its name in the config, or `local`. */
  readonly principal: string;
  readonly authority: Authority;
  /** False for a server that a named principal is wholly denied. It is not even told that there is one. */
  readonly knowsOf: (server: string) => boolean;
  /** Every principal's name, with `local` first. */
  readonly principals: readonly string[];
  /** The same parts for another principal. Throws `invalid_options` for a name that the config lacks. */
  as(principal: string): Assembly;
  readonly settings: Settings;
  readonly host: Host;
  readonly pool: McpPool;
  readonly compiler: Compiler & { load(): Promise<TypeScriptCompiler> };
  readonly journal: Journal;
  readonly workspace: WorkspacePart | undefined;
  /** Starts the checker, a worker and the store in the background, for a caller that expects a script soon. */
  warm(): void;
}

function shapeStore(journal: Journal, prefix: string): ShapeStore {
  return {
    get: async (key) => (await journal.getRecord({ kind: "app", key: prefix + key }))?.value,
    set: (key, value) => journal.putRecord({ kind: "app", key: prefix + key, value }),
    delete: (key) => journal.deleteRecord({ kind: "app", key: prefix + key }),
  };
}

function storedJournal({ store, storeLimits, retention }: Settings, host: Host): Journal {
  const journal = lazyJournal(async () =>
    (await import("./store/open.js")).openStore({ home: host.home, store, storeLimits, retention }),
  );
  return {
    ...journal,
    async putRecord(change) {
      await journal.putRecord(change);
      // Without the mark, a gateway tells of the script in its first reply instead.
      if (change.kind === "script") await writeFile(savedScriptsMark(host), "").catch(() => {});
    },
  };
}

/** What the principals of one process share. */
interface Parts extends Pick<Assembly, "settings" | "host" | "pool" | "compiler" | "journal" | "workspace"> {
  readonly executors: Executors;
  readonly close: () => Promise<void>;
}

/** The runtime of `local` closes the parts, and the others borrow them. */
function openAs(
  principal: string,
  parts: Parts,
  options: AssemblyOptions,
): Omit<Assembly, "principals" | "as"> {
  const { settings, host, pool, compiler, journal, close } = parts;
  const { tools = [], sources = [], embed } = options;
  const isLocal = principal === LOCAL;
  const own = isLocal ? undefined : settings.config.principals?.[principal];
  const use = isLocal ? <Part>(part: Part): Part => part : borrowed;
  const workspace = isLocal || own?.workspace ? parts.workspace : undefined;
  const executors = workspace === parts.workspace ? parts.executors : parts.executors.withoutWorkspace();
  const authority = authorityOf(principal, settings.policy, own);
  const verdicts = new Map<string, boolean>();
  function knowsOf(server: string): boolean {
    const verdict = verdicts.get(server) ?? (isLocal || mayUseServer(authority, server));
    verdicts.set(server, verdict);
    return verdict;
  }
  // The names of a result's fields can say something of its data.
  const store = shapeStore(journal, isLocal ? "" : `principals/${principal}/`);
  const runtime = createRuntime({
    ...authority,
    tools,
    sources: [
      ...[pool, ...sources].map((source) => ({
        ...learnShapes(use(source), { store }),
        ...(!isLocal && { servers: () => source.servers().filter(knowsOf) }),
      })),
      ...(workspace ? [use(workspace.source)] : []),
    ],
    compiler: use(compiler),
    executor: use(executors.usual),
    journal: use(journal),
    limits: settings.limits,
    origin: originOf(settings, parts.workspace?.root),
    telemetry: settings.config.telemetry,
    async search(query, { signal }) {
      const { hits } = await typecall.search(query, { signal });
      return hits.map((hit) => ({ ...hit }));
    },
  });

  const typecall: Typecall = {
    runtime,
    warnings: settings.warnings,
    catalogTokens: settings.catalog.tokens,
    executor: (workspace && settings.config.workspace?.executor) ?? "quickjs",
    node: executors.node,
    run: async (source, given) =>
      runtime.run(source, { ...given, executor: executors.choose(given?.executor) }),
    check: async (source, given) =>
      runtime.check(source, { ...given, executor: executors.choose(given?.executor) }),
    resume: async (run, given) =>
      runtime.resume(run, { ...given, executor: executors.choose(given?.executor) }),
    async search(query, { limit, offset, signal } = {}) {
      const listed = await runtime.tools({ signal });
      const page = await searchTools(listed.tools, query, { limit, offset, signal, embed });
      return { ...page, missing: listed.missing };
    },
    async catalog({ tokens = settings.catalog.tokens, maxChars, signal } = {}) {
      const listed = await runtime.tools({ signal });
      return { ...renderCatalog(listed.tools, { tokens, maxChars }), missing: listed.missing };
    },
    close,
  };

  function warm(): void {
    // A part that cannot start fails again, and is reported, when a script needs it.
    void Promise.allSettled([compiler.load(), journal.listRecords("script"), executors.warm()]);
  }
  return {
    typecall,
    principal,
    authority,
    knowsOf,
    settings,
    host,
    pool,
    compiler,
    journal,
    workspace,
    warm,
  };
}

function noSuchPrincipal(name: string, known: readonly string[]): TypecallError {
  const meant = nearestName(name, known);
  const advice = meant === undefined ? `It has: ${known.join(", ")}.` : `Did you mean "${meant}"?`;
  return new TypecallError(
    "invalid_options",
    `The config has no principal ${JSON.stringify(name)}. ${advice}`,
  );
}

/** Wires the parts together, and starts none of them. Throws `invalid_options` or `invalid_tool`. */
export function assemble(settings: Settings, host: Host, options: AssemblyOptions = {}): Assembly {
  const { roots } = options;
  const workspace = workspacePart(settings, host);
  const principals = [LOCAL, ...Object.keys(settings.config.principals ?? {})];
  const opened = new Map<string, Assembly>();
  let closing: Promise<void> | undefined;
  const parts: Parts = {
    settings,
    host,
    workspace,
    pool: createMcpPool({
      servers: settings.servers.servers,
      env: host.env,
      ...statePaths(host),
      ...(roots && { roots }),
    }),
    compiler: lazyCompiler(async () => (await import("@typecall/compiler")).createCompiler()),
    journal: options.journal ?? storedJournal(settings, host),
    executors: createExecutors(workspace, settings.config.workspace?.executor),
    close() {
      closing ??= closeAll().finally(() => parts.executors.close());
      return closing;
    },
  };

  async function closeAll(): Promise<void> {
    const borrowers = [...opened.values()].filter((each) => each !== local);
    if (borrowers.length > 0)
      await Promise.allSettled(borrowers.map((each) => each.typecall.runtime.close()));
    await local.typecall.runtime.close();
  }

  function as(principal: string): Assembly {
    let assembly = opened.get(principal);
    if (assembly === undefined) {
      if (!principals.includes(principal)) throw noSuchPrincipal(principal, principals);
      if (closing !== undefined) throw closed();
      assembly = { ...openAs(principal, parts, options), principals, as };
      opened.set(principal, assembly);
    }
    return assembly;
  }
  const local = as(LOCAL);
  return local;
}
