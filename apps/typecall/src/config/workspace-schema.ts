import { count, record, type Shape, text, texts } from "./shape.js";

/** The `workspace` key of a config. */
export interface WorkspaceConfig {
  /** Defaults to the config's folder, and in the user's own config to the current one. */
  readonly root?: string;
  /** Defaults to `bubblewrap`. `none` confines nothing. */
  readonly isolation?: "bubblewrap" | "container" | "none";
  /** With `node`, every script runs on Node inside the isolation. Defaults to `quickjs`. */
  readonly executor?: "quickjs" | "node";
  readonly container?: {
    readonly image: string;
    readonly engine?: string;
    readonly engineArgs?: readonly string[];
    readonly runArgs?: readonly string[];
  };
  readonly allowHosts?: readonly string[];
  readonly protect?: readonly string[];
  readonly readOnlyPaths?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly languageServers?: readonly {
    readonly command: string;
    readonly args?: readonly string[];
    readonly languages: Readonly<Record<string, string>>;
  }[];
  readonly snapshots?: { readonly maxMb?: number; readonly maxAgeDays?: number; readonly spare?: boolean };
}

function table(description: string): Shape {
  return { type: "object", description, additionalProperties: { type: "string" } };
}

const KEYS: Record<keyof WorkspaceConfig, Shape> = {
  root: text("The repository's folder. Defaults to this file's."),
  isolation: {
    ...text("What confines commands. Defaults to bubblewrap; none confines nothing."),
    enum: ["bubblewrap", "container", "none"],
  },
  executor: {
    ...text("Where scripts run. Defaults to quickjs; node gives them Node and the workspace's modules."),
    enum: ["quickjs", "node"],
  },
  container: {
    ...record("Settings of the isolation container.", {
      image: text("An image that is already on this machine."),
      engine: text("podman, docker or the path of either. Defaults to the first that is installed."),
      engineArgs: texts("Arguments before the engine's subcommand.", "--runtime=runc"),
      runArgs: texts("More arguments for its run command.", "--memory=2g"),
    }),
    required: ["image"],
  },
  allowHosts: texts("Hosts that commands may reach, with an optional *. and :port.", "example.org:443"),
  protect: texts("More paths in the root that must not be changed or created.", ".envrc"),
  readOnlyPaths: texts("Host folders that commands may read.", "/opt/go"),
  env: table("Variables for every command."),
  languageServers: {
    type: "array",
    description: "Language servers besides the built-in one for TypeScript.",
    items: {
      ...record("A server that speaks LSP on stdio.", {
        command: text("Its program, as found inside the workspace."),
        args: texts("Its arguments.", "--stdio"),
        languages: table("The file endings that it serves, each with its LSP language id."),
      }),
      required: ["command", "languages"],
    },
  },
  snapshots: record("How long dependency snapshots are kept.", {
    maxMb: count("The size of all snapshots together. With 0, none is taken.", 5000, 0),
    maxAgeDays: count("Days for which an unused snapshot is kept.", 30),
    spare: { type: "boolean", description: "Keep a second copy, which makes the next restore faster." },
  }),
};

export const WORKSPACE_SCHEMA: Shape = record("An isolated checkout, offered as tools.workspace.", KEYS);
