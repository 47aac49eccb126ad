import { type Context, createContext, Script } from "node:vm";

/** Compiling a pattern cannot be interrupted, and its cost grows faster than its length. */
const MAX_PATTERN_CHARS = 1000;
const MAX_DIRECT_STEPS = 2_000_000;
const TIMEOUT_MS = 25;
/** One timeout may be a busy machine. */
const MAX_TIMEOUTS = 3;

/** Syntax of other languages that JavaScript's lenient mode would take for plain letters. */
const FOREIGN_SYNTAX = /\\[aeghklmopqyzAC-RT-VX-Z]|\[:|\{,/;

let watched: { readonly context: Context; readonly script: Script } | undefined;

function compile(source: string): RegExp | undefined {
  if (source.length > MAX_PATTERN_CHARS) return undefined;
  for (const flags of FOREIGN_SYNTAX.test(source) ? ["u"] : ["u", ""]) {
    try {
      return new RegExp(source, flags);
    } catch {
      // Escapes such as `\_` are common, and valid only without the flag.
    }
  }
  return undefined;
}

/** A server's regular expression, which may be invalid, or take for ever on some text. */
export class Pattern {
  readonly source: string;
  readonly #regex: RegExp | undefined;
  readonly #loops: number;
  readonly #forks: number;
  #timeouts = 0;

  constructor(source: string) {
    this.source = source;
    this.#regex = compile(source);
    const outline = this.#regex === undefined ? "" : source.replace(/\\\D|\[(?:\\.|[^\]\\])*\]/gs, "x");
    const repeatsGroup = /\)[*+{]|\\[1-9]/.test(outline) || source.includes("\\k");
    this.#loops = repeatsGroup ? Infinity : (outline.match(/[*+,]/g)?.length ?? 0);
    this.#forks = outline.match(/[?|]/g)?.length ?? 0;
  }

  /**
   * Whether `text` matches, or `undefined` when that cannot be told: the pattern is invalid, too slow, or
   * means something else in the server's language. Time spent is taken from `budget`.
   */
  test(text: string, budget: { patternMs: number }): boolean | undefined {
    if (this.#regex === undefined || budget.patternMs <= 0) return undefined;
    const started = performance.now();
    const worstSteps = this.source.length * (text.length + 2) ** (this.#loops + 1) * 2 ** this.#forks;
    const matches = worstSteps <= MAX_DIRECT_STEPS ? this.#regex.test(text) : this.#testWatched(text);
    budget.patternMs -= performance.now() - started;
    // Python, Rust and .NET count every script's letters and digits in these classes.
    const mayDiffer = matches === false && /\\[wdb]/.test(this.source) && /\P{ASCII}/u.test(text);
    return mayDiffer ? undefined : matches;
  }

  /** A script's timeout is the only thing that interrupts a match on the same thread. */
  #testWatched(text: string): boolean | undefined {
    if (this.#timeouts >= MAX_TIMEOUTS) return undefined;
    watched ??= { context: createContext({}), script: new Script("regex.test(text)") };
    Object.assign(watched.context, { regex: this.#regex, text });
    try {
      return watched.script.runInContext(watched.context, { timeout: TIMEOUT_MS }) === true;
    } catch {
      this.#timeouts++;
      return undefined;
    } finally {
      Object.assign(watched.context, { regex: undefined, text: undefined });
    }
  }
}
