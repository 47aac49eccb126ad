import { Worker } from "node:worker_threads";
import type { ExecutionError } from "@typecall/core";
import { type Command, nowMs, type Report, Signals, type WorkerSetup } from "../protocol.js";
import type { Task } from "./task.js";

/** WebAssembly frames use the thread's own stack, so it must outlast the guest's. */
const STACK_MB = 16;
/** For the worker's own JavaScript: strings on their way in and out, and formatters. */
const HEAP_MB = 1024;

/** What a thread tells its pool. */
export interface ThreadListener {
  report(thread: Thread, report: Report): void;
  /** Called once, after the last report. */
  exit(thread: Thread, cause: Error | undefined): void;
}

/** One worker thread, which holds at most one task. It never keeps Node alive. */
export class Thread {
  readonly signals = new Signals();
  state: "starting" | "idle" | "running" | "parking" | "ending" = "starting";
  task: Task | undefined;
  /** When it took its task, or lost its last one. */
  sinceMs = nowMs();
  /** Why it is being ended, if that is its task's fault. */
  verdict: ExecutionError | undefined;
  readonly #worker: Worker;

  constructor(setup: Omit<WorkerSetup, "signals">, listener: ThreadListener) {
    this.#worker = new Worker(new URL("../worker/main.js", import.meta.url), {
      workerData: { ...setup, signals: this.signals.buffer } satisfies WorkerSetup,
      // Inherited flags such as --input-type or a loader would break the worker or slow it down.
      execArgv: [],
      env: {},
      resourceLimits: { stackSizeMb: STACK_MB, maxOldGenerationSizeMb: HEAP_MB },
    });
    let cause: Error | undefined;
    this.#worker.on("message", (reports: readonly Report[]) => {
      for (const report of reports) listener.report(this, report);
    });
    this.#worker.on("error", (error) => {
      cause = error;
    });
    this.#worker.on("exit", () => listener.exit(this, cause));
    this.#worker.unref();
  }

  hold(task: Task | undefined): void {
    this.task = task;
    this.sinceMs = nowMs();
    this.signals.shouldStop = false;
  }

  send(command: Command): void {
    const parked = command.type === "answer" ? command.parked : undefined;
    this.#worker.postMessage(command, parked === undefined ? [] : [parked.heap.buffer]);
    if (command.type !== "drop") this.state = command.type === "park" ? "parking" : "running";
  }

  /** Ends the thread, whatever it is doing. Reports that it has already sent still arrive. */
  async end(verdict?: ExecutionError): Promise<void> {
    this.state = "ending";
    this.verdict ??= verdict;
    await this.#worker.terminate();
  }
}
