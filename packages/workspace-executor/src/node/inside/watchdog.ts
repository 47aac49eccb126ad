import { Worker } from "node:worker_threads";
import { type Allowance, METER_MS } from "../wire.js";
import { token } from "./channel.js";

const WATCH = `const { parentPort, workerData: { token, emptyBytes } } = require("node:worker_threads");
let most;
parentPort.on("message", (allowance) => { most = allowance; });
setInterval(() => {
  if (most === undefined) return;
  const { user, system } = process.cpuUsage();
  const isFull = process.memoryUsage.rss() - emptyBytes > most.memoryBytes;
  if (!isFull && (user + system) / 1000 <= most.cpuMs) return;
  most = undefined;
  require("node:fs").writeSync(2, token + (isFull ? " memory\\n" : " timeout\\n"));
}, ${METER_MS});`;

let worker: Worker | undefined;

/** Has a thread tell the host when a job passes its allowance, for a host that cannot see this process. */
export function watchSelf({ cpuMs, memoryBytes }: Allowance): void {
  worker ??= new Worker(WATCH, { eval: true, workerData: { token, emptyBytes: process.memoryUsage.rss() } });
  worker.unref();
  const { user, system } = process.cpuUsage();
  worker.postMessage({ cpuMs: (user + system) / 1000 + cpuMs, memoryBytes });
}
