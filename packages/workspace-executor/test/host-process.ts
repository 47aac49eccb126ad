import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";

/** Copies this Node and the libraries beside it into `prefix`, and gives the program's path. */
export function copyNode(prefix) {
  const ownLibraries = resolve(process.execPath, "../../lib");
  for (const folder of ["bin", "lib"]) mkdirSync(join(prefix, folder), { recursive: true });
  for (const path of process.report.getReport().sharedObjects) {
    if (resolve(dirname(path)) === ownLibraries) copyFileSync(path, join(prefix, "lib", basename(path)));
  }
  copyFileSync(process.execPath, join(prefix, "bin/node"));
  return join(prefix, "bin/node");
}

/** Runs one operation in a process of its own. */
export function startHost(options, method, input, env = {}, node = process.execPath) {
  const args = [options, method, input].map((value) => JSON.stringify(value));
  const child = spawn(node, [join(import.meta.dirname, "fixtures/host.mjs"), ...args], {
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
