// Temporal's development server on loopback, for the cluster tests and for benchmarks.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client, Connection } from "@temporalio/client";

const MISSING =
  "The cluster tests need the Temporal CLI, `temporal`, on PATH. Install it with `micromamba install -c conda-forge temporalio-cli`.";

/** Otherwise the server rounds a timer up to a second, and a poller may wait on a partition that has no task. */
const SETTINGS = [
  'history.timerProcessorMaxTimeShift="20ms"',
  "matching.numTaskqueueReadPartitions=1",
  "matching.numTaskqueueWritePartitions=1",
];

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a server. Only with `isDurable` does what it knows outlive a `stop`. */
export async function startTemporal({ isDurable = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "typecall-temporal-"));
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const args = [
    ...`server start-dev --headless --ip 127.0.0.1 --port ${port} --log-level error`.split(" "),
    ...(isDurable ? ["--db-filename", join(folder, "temporal.db")] : []),
    ...SETTINGS.flatMap((setting) => ["--dynamic-config-value", setting]),
  ];
  let server;
  const onExit = () => server?.kill("SIGKILL");
  process.on("exit", onExit);

  async function start() {
    if (server !== undefined) return;
    const child = spawn("temporal", args, { env: { PATH: process.env.PATH, HOME: folder } });
    server = child;
    let log = "";
    await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr])
        stream.on("data", (chunk) => {
          log = (log + chunk).slice(-4000);
          if (/Server: +\S+:\d+/.test(log)) resolve();
        });
      child.once("error", (error) => reject(error.code === "ENOENT" ? new Error(MISSING) : error));
      child.once("close", () => {
        server = undefined;
        reject(new Error(`Temporal did not start:\n${log}`));
      });
    });
  }

  async function stop() {
    if (server === undefined) return;
    const exited = once(server, "close");
    server.kill("SIGKILL");
    await exited;
  }

  await start().catch((error) => {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  });
  const connection = Connection.lazy({ address, channelArgs: { "grpc.enable_http_proxy": 0 } });
  const client = new Client({ connection });
  return {
    address,
    client,
    start,
    stop,
    /** The events of each run of a conversation's workflow, the latest run first. */
    async runsOf(workflowId) {
      const runs = [];
      for (let runId; runId !== ""; ) {
        const { events } = await client.workflow.getHandle(workflowId, runId).fetchHistory();
        runs.push(events);
        runId = events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId ?? "";
      }
      return runs;
    },
    async close() {
      await connection.close();
      await stop();
      process.off("exit", onExit);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
