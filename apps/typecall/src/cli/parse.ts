import { parseArgs } from "node:util";
import type { Command, Flag, Flags, Invocation } from "./command.js";
import { COMMANDS, COMMON_FLAGS } from "./commands.js";
import { UsageError } from "./exit.js";
import { helpFor, overview, usageOf } from "./help.js";
import { didYouMean } from "./suggest.js";

/** What a command line asks for. */
export type Request =
  | { readonly kind: "help"; readonly text: string }
  | { readonly kind: "version" }
  | ({ readonly kind: "command"; readonly command: Command } & Pick<Invocation, "args" | "flags">);

// Words that people try, which spelling alone would not lead to the command.
const SYNONYMS = new Map([
  ["exec", "run"],
  ["execute", "run"],
  ["history", "runs"],
  ["list", "catalog"],
  ["tools", "catalog"],
  ["status", "doctor"],
  ["reject", "deny"],
]);

/** A misplaced word, for a message. A URL may hold a password, so only its scheme is shown. */
function quoted(word: string): string {
  return JSON.stringify(word.replace(/:\/\/.+/s, "://…"));
}

function tokenise(
  argv: readonly string[],
  flags: Readonly<Record<string, Flag>>,
): NonNullable<ReturnType<typeof parseArgs>["tokens"]> {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, short }]) => [
      name,
      { type: value ? ("string" as const) : ("boolean" as const), ...(short && { short }) },
    ]),
  );
  return parseArgs({ args: [...argv], options, strict: false, tokens: true }).tokens;
}

async function commandNamed(name: string): Promise<Command> {
  const command = COMMANDS.get(name);
  if (command !== undefined) return command;
  const synonym = /\.[cm]?[jt]s$/.test(name) ? `typecall run ${name}` : SYNONYMS.get(name);
  const advice =
    synonym === undefined ? await didYouMean(name, COMMANDS.keys()) : ` Did you mean ${synonym}?`;
  throw new UsageError(`There is no command ${quoted(name)}.${advice}\n\`typecall --help\` lists them.`);
}

function flagsOf(values: ReadonlyMap<string, string>): Flags {
  return {
    has: (name) => values.has(name),
    text: (name) => values.get(name),
    integer(name, minimum, maximum = 1_000_000) {
      const text = values.get(name);
      if (text === undefined) return undefined;
      if (/^\d+$/.test(text) && Number(text) >= minimum && Number(text) <= maximum) return Number(text);
      throw new UsageError(
        `--${name} takes a whole number from ${minimum} to ${maximum}, not ${quoted(text)}.`,
      );
    },
  };
}

async function parseCommand(name: string, argv: readonly string[]): Promise<Request> {
  const command = await commandNamed(name);
  const known = new Map(Object.entries({ ...command.flags, ...COMMON_FLAGS }));
  const tokens = tokenise(argv, Object.fromEntries(known));
  const options = tokens.filter((token) => token.kind === "option");
  if (options.some((option) => option.name === "help")) return { kind: "help", text: helpFor(name, command) };
  const mistake = (message: string): UsageError =>
    new UsageError(`${message}\n${usageOf(name, command)}\n\`typecall ${name} --help\` says more.`);

  const values = new Map<string, string>();
  for (const { name: key, rawName, value, inlineValue } of options) {
    const flag = known.get(key);
    if (flag === undefined) {
      const advice = await didYouMean(
        rawName,
        Array.from(known.keys(), (each) => `--${each}`),
      );
      throw mistake(`${name} has no option ${rawName}.${advice}`);
    }
    // Reading `--yes=false` as a yes, or `--reuse --yes` as a run's id, would do what was not meant.
    if (!flag.value && value !== undefined) throw mistake(`${rawName} takes no value.`);
    const isFlag = !inlineValue && value?.startsWith("--") && known.has(value.slice(2));
    const isBlank = value === "" && key !== "eval";
    if (flag.value && (value === undefined || isFlag || isBlank))
      throw mistake(`${rawName} needs a value: ${rawName} ${flag.value}.`);
    if (flag.value && values.has(key)) throw mistake(`${rawName} is given twice.`);
    values.set(key, value ?? "");
  }

  const args = tokens.flatMap((token) => (token.kind === "positional" ? token.value : []));
  const missing = command.args.filter((arg) => !arg.startsWith("[")).slice(args.length);
  if (missing.length > 0) throw mistake(`${name} needs ${missing.join(" and ").replace("...", "")}.`);
  const extra = command.args.at(-1)?.endsWith("...") ? undefined : args[command.args.length];
  if (extra !== undefined) throw mistake(`${name} does not expect ${quoted(extra)}.`);
  return { kind: "command", command, args, flags: flagsOf(values) };
}

/** Reads the arguments after the program's name. Rejects with a `UsageError`. */
export async function parseCommandLine(argv: readonly string[]): Promise<Request> {
  const tokens = tokenise(argv, COMMON_FLAGS);
  const first = tokens.find((token) => token.kind === "positional");
  const options = tokens.flatMap((token) => (token.kind === "option" ? token.name : []));
  if (first === undefined) {
    if (options.some((name) => ["version", "v", "V"].includes(name))) return { kind: "version" };
    if (argv.length === 0 || options.includes("help")) return { kind: "help", text: overview() };
    throw new UsageError("Name a command. `typecall --help` lists them.");
  }
  const rest = argv.toSpliced(first.index, 1);
  if (first.value === "version") return { kind: "version" };
  return first.value === "help" ? parseCommandLine([...rest, "--help"]) : parseCommand(first.value, rest);
}
