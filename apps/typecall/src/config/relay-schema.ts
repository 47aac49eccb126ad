import { count, record, type Shape, text, texts, whole } from "./shape.js";
import { EVENTS_SCHEMA, SCHEDULES_SCHEMA, type ScheduleConfig } from "./trigger-schema.js";

/** The config's `relay`. */
export interface RelayConfig {
  readonly driver?:
    | "builtin"
    | "codex"
    | "claude"
    | "opencode"
    | "gemini"
    | "grok"
    | "antigravity"
    | "acp"
    | "host";
  readonly cli?: {
    readonly command?: string;
    readonly args?: readonly string[];
    readonly model?: string;
    readonly effort?: string;
    readonly permissions?: "keep" | "skip";
    readonly env?: readonly string[];
    readonly gatewayEnv?: readonly string[];
  };
  readonly hostFolder?: string;
  readonly telegram?: { readonly token: string; readonly owner?: number; readonly apiRoot?: string };
  readonly speech?: {
    readonly command: string;
    readonly args?: readonly string[];
    readonly env?: readonly string[];
    readonly timeoutMs?: number;
  };
  readonly temporal?: {
    readonly address: string;
    readonly namespace?: string;
    readonly taskQueue?: string;
    readonly apiKey?: string;
    readonly tls?: {
      readonly enabled?: boolean;
      readonly ca?: string;
      readonly cert?: string;
      readonly key?: string;
      readonly serverName?: string;
    };
    readonly machine?: string;
    readonly workspaceOn?: string;
  };
  readonly schedules?: readonly ScheduleConfig[];
  readonly events?: Readonly<Record<string, number>>;
  readonly limits?: Readonly<Record<string, number>>;
}

const RELAY_KEYS: Record<keyof RelayConfig, Shape> = {
  driver: {
    type: "string",
    description: "The agent that answers. Defaults to builtin.",
    enum: ["builtin", "codex", "claude", "opencode", "gemini", "grok", "antigravity", "acp", "host"],
  },
  cli: record("The program behind any driver but builtin and host.", {
    command: text("Its path, or its name on PATH. The acp driver needs it."),
    args: texts("More arguments.", "acp"),
    model: text("The model, as the program names it."),
    effort: text("How hard the model thinks.", "high"),
    permissions: {
      type: "string",
      description: "With skip it acts without asking, and outside its sandbox. Defaults to keep.",
      enum: ["keep", "skip"],
    },
    env: texts("The names of more variables that it gets.", "OPENROUTER_API_KEY"),
    gatewayEnv: texts(
      "The names of variables for its gateway that only imported configs mention.",
      "GITHUB_TOKEN",
    ),
  }),
  hostFolder: text("The folder that a relay in a container shares with `typecall-agent host`."),
  telegram: {
    ...record("The Telegram bot.", {
      token: text("The bot's token, from @BotFather.", "${TELEGRAM_BOT_TOKEN}"),
      owner: whole(
        "The id of the one user who is heard. Without it, the relay prints a pairing code.",
        Number.MAX_SAFE_INTEGER,
      ),
      apiRoot: text("A Bot API server other than Telegram's."),
    }),
    required: ["token"],
  },
  speech: {
    ...record("A program that reads text on stdin and writes Ogg Opus, MP3 or M4A to stdout.", {
      command: text("The program. No shell is involved."),
      args: texts("Its arguments.", "--voice"),
      env: texts("The names of variables that it gets, besides PATH and HOME.", "SPEECH_KEY"),
      timeoutMs: count("How long it may take.", 60_000),
    }),
    required: ["command"],
  },
  temporal: {
    ...record("A Temporal server to run jobs on, in place of the embedded queue.", {
      address: text("Its host and port.", "temporal.example.com:7233"),
      namespace: text("Defaults to default."),
      taskQueue: text("No two stores may share one. Defaults to a name that the store makes up and keeps."),
      apiKey: text("An API key, which turns TLS on.", "${TEMPORAL_API_KEY}"),
      tls: record("Turns TLS on. With no keys, it trusts the usual authorities.", {
        enabled: { type: "boolean", description: "With false there is no TLS, even with an API key." },
        ca: text("The PEM file of the authority that signed the server's certificate."),
        cert: text("The PEM file of this client's certificate."),
        key: text("The PEM file of that certificate's key."),
        serverName: text("The name in the server's certificate, if the address has another."),
      }),
      machine: text("This machine's name, for jobs that need its workspace. Defaults to its host name."),
      workspaceOn: text("The name of the one machine that has the workspace. Every job goes there."),
    }),
    required: ["address"],
  },
  schedules: SCHEDULES_SCHEMA,
  events: EVENTS_SCHEMA,
  limits: record("What the relay and its jobs may use.", {
    concurrency: count("Jobs that run at once.", 4),
    jobTimeoutMs: count("How long a job may work, not counting waits for approval.", 1_800_000),
    approvalTimeoutMs: count("How long a question waits before it counts as denied.", 86_400_000),
    burstMs: count("Messages make one turn until there has been this much quiet.", 1000),
    maxWaitingJobs: count("Unfinished jobs in one conversation.", 100),
    maxActions: count("Messages, files, reactions and questions from one job.", 200),
    maxAttachmentBytes: count("The largest file that is received.", 20 * 2 ** 20),
    maxFileBytes: count("The largest file that is sent.", 50_000_000),
    drainMs: count("How long a stopping worker waits for its jobs.", 15_000),
  }),
};

/** The schema of `relay`. */
export const RELAY_SCHEMA: Shape = record(
  "What `typecall-agent relay` listens to, and who answers.",
  RELAY_KEYS,
);
