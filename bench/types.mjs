/**
 * A function that a script calls as `tools.<server>.<name>(args)`.
 *
 * @typedef {object} BenchTool
 * @property {string} server
 * @property {string} name
 * @property {object} inputSchema
 * @property {object} outputSchema
 * @property {(args: unknown) => unknown} handler
 */

/**
 * The default export of a file in cases/.
 *
 * @typedef {object} Case
 * @property {string} title
 * @property {BenchTool[]} tools
 * @property {number} calls How many calls each script must make.
 * @property {(seed: number) => { source: string, expected: unknown }} script
 *   Every seed gives another text and another result.
 * @property {{ contender: string, versus: string, atMost: number }[]} targets Ratios of medians.
 */

/**
 * An engine that is ready to run one case's scripts.
 *
 * @typedef {object} Engine
 * @property {(source: string) => Promise<unknown>} run Gives the script's value, or rejects.
 * @property {() => Promise<void>} [close]
 */

/**
 * The default export of a file in contenders/.
 *
 * @typedef {(tools: BenchTool[]) => Engine | Promise<Engine>} Contender
 */

export {};
