import { resolve } from "node:path";
import type { Call } from "./calls.js";

interface Command {
  readonly usage: string;
  /** Whether standard input stands in for missing words. */
  readonly readsInput?: boolean;
  call(first: string, rest: string): Call;
}

const joined = (first: string, rest: string): string => (rest === "" ? first : `${first} ${rest}`);

/** The commands on a job's `PATH`. */
export const COMMANDS: Readonly<Record<string, Command>> = {
  "relay-message": {
    usage: "TEXT: sends Markdown now. Without TEXT it reads standard input.",
    readsInput: true,
    call: (first, rest) => ({ action: "message", text: joined(first, rest) }),
  },
  "relay-react": {
    usage: "EMOJI: reacts to the user's message.",
    call: (emoji) => ({ action: "react", emoji }),
  },
  "relay-send-file": {
    usage: "PATH [CAPTION]: sends a file from the workspace.",
    call: (path, caption) => ({
      action: "send_file",
      path: resolve(path),
      ...(caption !== "" && { caption }),
    }),
  },
  "relay-speak": {
    usage: "TEXT: sends a voice message.",
    readsInput: true,
    call: (first, rest) => ({ action: "speak", text: joined(first, rest) }),
  },
  "relay-ask": {
    usage: "ACTION [DETAILS]: waits for the user's approval, and exits with 0 only if it is given.",
    call: (tool, details) => ({ action: "ask_approval", tool, arguments: details === "" ? {} : details }),
  },
};

/** Tells an agent that cannot be given MCP tools what it has in their place. */
export function commandsNote(): string {
  const lines = Object.entries(COMMANDS).map(([name, { usage }]) => `${name} ${usage}`);
  return `[Your last message goes to the user's chat. These shell commands reach it sooner:\n${lines.join("\n")}]`;
}
