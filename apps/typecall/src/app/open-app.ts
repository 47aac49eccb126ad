import { expandVariables } from "@typecall/catalog";
import type { FunctionTool } from "@typecall/core";
import { assemble } from "../assembly.js";
import { configHost, type HostOptions, resolveHost, resolvePath } from "../config/host.js";
import { loadSettings } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { type Database, openDatabase, openStore } from "../store/open.js";
import type { Typecall } from "../typecall.js";

/** What `openApp` takes besides the config. */
export interface AppOptions extends HostOptions {
  /** Functions to offer beside the config's servers. */
  readonly tools?: ((config: Config) => readonly FunctionTool[]) | undefined;
}

/** Typecall for a program that has config keys and tables of its own. Closing `typecall` closes it all. */
export interface App {
  readonly typecall: Typecall;
  /** Checked against the schema, and otherwise as it was written. */
  readonly config: Config;
  /** The config's absolute path, if it came from a file. */
  readonly file: string | undefined;
  /** Typecall's state folder. */
  readonly home: string;
  /** The absolute path of `workspace.root`, if the config has a workspace. */
  readonly workspace: string | undefined;
  /** The journal's own connection. A second one to an SQLite file could block the thread that holds its lock. */
  readonly database: Database;
  /** Fills in the variables of a value from the config. Throws if one is not set. */
  expand(text: string): string;
  /** Makes a path from the config absolute. */
  resolve(path: string): string;
}

/** Does what `openTypecall` does, and opens the store at once. */
export async function openApp(source?: Config | string, options: AppOptions = {}): Promise<App> {
  const host = resolveHost(options);
  const settings = await loadSettings(source, host);
  const { config, file, folder, store, storeLimits, retention } = settings;
  const where = { home: host.home, store, storeLimits, retention };
  const database = openDatabase(where);
  const journal = await openStore(where, database);
  try {
    const { typecall, workspace } = assemble(settings, host, { journal, tools: options.tools?.(config) });
    return {
      typecall,
      config,
      file,
      home: host.home,
      workspace: workspace?.root,
      database,
      expand: (text) => expandVariables(text, configHost(host, folder)),
      resolve: (path) => resolvePath(path, folder, host.userHome),
    };
  } catch (error) {
    await journal.close();
    throw error;
  }
}
