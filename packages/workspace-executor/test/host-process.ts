import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";

/** Runs one operation in a process of its own. */
export function startHost(options, method, input, env = {}) {
  const args = [options, method, input].map((value) => JSON.stringify(value));
  const child = spawn(process.execPath, [join(import.meta.dirname, "fixtures/host.mjs"), ...args], {
    stdio: ["ignore", "pipe", "inherit"],
    env: { ...process.env, ...env },
  });
  const exited = once(child, "exit");
  const kill = () => {
    child.kill("SIGKILL");
    return exited;
  };
  onTestFinished(async () => {
    await kill();
  });
  const lines = createInterface(child.stdout);
  return {
    kill,
    async waitFor(matches) {
      for await (const line of lines) if (matches(JSON.parse(line))) return JSON.parse(line);
      throw new Error("The host ended first.");
    },
  };
}
