import { randomUUID } from "node:crypto";
import { type Context, POLL_MS } from "./context.js";
import type { Handover, Writer } from "./records.js";

/** Stores a request to the queue, which is made once the transaction has committed. */
export function handOver(tx: Writer, request: Handover): Promise<void> {
  return tx.put("handover", randomUUID(), request);
}

/** Passes stored requests to the queue, in order. Each is safe to repeat, so a crash loses none. */
export function dispatch(context: Context, signal: AbortSignal): Promise<void> {
  const { queue } = context.options;
  return context.repeat("Queueing jobs", signal, async () => {
    const requests = await context.read.list("handover", { limit: 100 });
    if (requests.length === 0) return context.bells.handover.wait(POLL_MS, signal);
    for (const { value } of requests) {
      if (value.op === "enqueue")
        await queue.enqueue({ id: value.id, conversation: value.conversation, timeoutMs: value.timeoutMs });
      else await queue[value.op](value.id);
    }
    await context.write(async (tx) => {
      for (const { key } of requests) await tx.delete("handover", key);
    });
  });
}
