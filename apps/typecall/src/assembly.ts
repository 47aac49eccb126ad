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

import { type Compiler, createRuntime, type Journal } from "@typecall/core";

import { type Host, savedScriptsMark, statePaths } from "./config/host.js";
import type { Settings } from "./config/load.js";
import { createExecutors } from "./executors.js";
import { lazyCompiler, lazyJournal } from "./lazy.js";
import type { Typecall, TypecallOptions } from "./typecall.js";
import { type WorkspacePart, workspacePart } from "./workspace.js";

/** What only the CLI and the gateway set. */
export interface AssemblyOptions extends Pick<TypecallOptions, "tools" | "sources" | "journal" | "embed"> {
  /** As in `createMcpPool`: pass `[]` if a client will give its roots later. */
  readonly roots?: readonly Root[];
}

/** A {@link Typecall} with the parts that it is made of. Closing it closes them all. */
export interface Assembly {
  readonly typecall: Typecall;
  readonly settings: Settings;
  readonly host: Host;
  readonly pool: McpPool;
  readonly compiler: Compiler & { load(): Promise<TypeScriptCompiler> };
  readonly journal: Journal;
  readonly workspace: WorkspacePart | undefined;
  /** Starts the checker, a worker and the store in the background, for a caller that expects a script soon. */
  warm(): void;
}

function shapeStore(journal: Journal): ShapeStore {
  return {
    get: async (key) => (await journal.getRecord({ kind: "app", key }))?.value,
    set: (key, value) => journal.putRecord({ kind: "app", key, value }),
    delete: (key) => journal.deleteRecord({ kind: "app", key }),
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

/** Wires the parts together, and starts none of them. Throws `invalid_options` or `invalid_tool`. */
export function assemble(settings: Settings, host: Host, options: AssemblyOptions = {}): Assembly {
  const { tools = [], sources = [], embed, roots } = options;
  const pool = createMcpPool({
    servers: settings.servers.servers,
    env: host.env,
    ...statePaths(host),
    ...(roots && { roots }),
  });
  const compiler = lazyCompiler(async () => (await import("@typecall/compiler")).createCompiler());
  const journal = options.journal ?? storedJournal(settings, host);
  const store = shapeStore(journal);
  const workspace = workspacePart(settings, host);
  const { executor = "quickjs" } = settings.config.workspace ?? {};
  const executors = createExecutors(workspace, executor);
  const runtime = createRuntime({
    tools,
    sources: [
      ...[pool, ...sources].map((source) => learnShapes(source, { store })),
      ...(workspace ? [workspace.source] : []),
    ],
    compiler,
    executor: executors.usual,
    journal,
    limits: settings.limits,
    policy: settings.policy,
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
    executor,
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
    close: () => runtime.close().finally(() => executors.close()),
  };

  function warm(): void {
    // A part that cannot start fails again, and is reported, when a script needs it.
    void Promise.allSettled([compiler.load(), journal.listRecords("script"), executors.warm()]);
  }
  return { typecall, settings, host, pool, compiler, journal, workspace, warm };
}
