import { availableParallelism } from "node:os";

/** @typedef {readonly [name: string, run: () => Promise<unknown>]} Check */

/**
 * Runs checks side by side and prints a line for each. One that rejects makes the exit code 1, as does an
 * empty list.
 *
 * @type {(checks: readonly Check[]) => Promise<void>}
 */
export async function runChecks(checks) {
  if (checks.length === 0) throw new Error("There is nothing to check.");
  const queue = checks.values();
  async function work() {
    for (const [name, run] of queue) {
      const start = performance.now();
      const elapsed = () => `${((performance.now() - start) / 1000).toFixed(1)} s`;
      try {
        await run();
        console.log(`ok    ${name} (${elapsed()})`);
      } catch (error) {
        process.exitCode = 1;
        const message = error instanceof Error ? error.message : String(error);
        console.log(`FAIL  ${name} (${elapsed()})\n${message.replaceAll(/^/gm, "      ")}`);
      }
    }
  }
  await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, work));
}
