import type { Logger } from "@temporalio/worker";
import { messageOf } from "@typecall/core";
import type { WorkerSdk } from "./sdk.js";

type Listener = (message: string) => void;

/** The SDK has one runtime, and so one log, for the whole process. */
const listeners = new Set<Listener>();
let logger: Logger | undefined;

/**
 * Sets the SDK up to print nothing and to leave the process's signals alone, unless the host has set it up
 * already. `listener` hears its errors until `signal` aborts.
 */
export function installRuntime(sdk: WorkerSdk, listener: Listener, signal: AbortSignal): Logger {
  if (!signal.aborted) listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
  if (logger !== undefined) return logger;
  logger = new sdk.DefaultLogger("ERROR", ({ message, meta }) => {
    const error: unknown = meta?.error;
    const [first] = listeners;
    first?.(error === undefined ? message : `${message}: ${messageOf(error)}`);
  });
  try {
    const filter = sdk.makeTelemetryFilterString({ core: "ERROR", other: "ERROR" });
    sdk.Runtime.install({
      logger,
      shutdownSignals: [],
      telemetryOptions: { logging: { filter, forward: {} } },
    });
  } catch (error) {
    if (!(error instanceof sdk.IllegalStateError)) throw error;
  }
  return logger;
}
