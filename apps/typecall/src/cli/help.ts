import type { Command } from "./command.js";
import { COMMANDS, COMMON_FLAGS, GROUPS } from "./commands.js";
import { indent, table } from "./text.js";

/** The line that shows how a command is written. */
export function usageOf(name: string, { args }: Command): string {
  return `Usage: ${["typecall", name, ...args, "[options]"].join(" ")}`;
}

/** The text of `typecall --help`. */
export function overview(): string {
  const width = Math.max(...Array.from(COMMANDS.keys(), (name) => name.length));
  const groups = Object.entries(GROUPS).map(([heading, commands]) => {
    const rows = Object.entries(commands).map(([name, { summary }]) => [name.padEnd(width), summary]);
    return `${heading}:\n${indent(table(rows))}`;
  });
  return [
    "Typecall checks a script against your MCP servers' tools, runs it in a sandbox and journals every call.",
    "Usage: typecall COMMAND [options]",
    ...groups,
    "Every command takes --config FILE and --help. `typecall --version` prints the version.",
  ].join("\n\n");
}

/** The text of `typecall NAME --help`. */
export function helpFor(name: string, command: Command): string {
  const rows = Object.entries({ ...command.flags, ...COMMON_FLAGS }).map(([flag, { short, value, help }]) => [
    `${short ? `-${short},` : "   "} --${flag}${value ? ` ${value}` : ""}`,
    help,
  ]);
  return [
    `${command.summary}.`,
    usageOf(name, command),
    `Options:\n${indent(table(rows))}`,
    command.details,
  ].join("\n\n");
}
