import { isJsonObject, type JsonObject } from "@typecall/core";
import type { Reply } from "./result.js";
import { RequestFailure, type RequestOptions, type Send } from "./session.js";

const CANCEL_TIMEOUT_MS = 5000;

/** Calls a tool that runs only as a task, as revision 2025-11-25 allows, and waits for its result. */
export async function callAsTask(send: Send, params: JsonObject, options: RequestOptions): Promise<Reply> {
  const created = await send("tools/call", { ...params, task: {} }, options);
  const { task } = created.result;
  if (!isJsonObject(task) || typeof task.taskId !== "string") return created;
  const { taskId } = task;
  try {
    return await send("tasks/result", { taskId }, options);
  } catch (error) {
    if (!(error instanceof RequestFailure) || error.kind === "refused") throw error;
    // The task may be over, or its server gone.
    send("tasks/cancel", { taskId }, { timeoutMs: CANCEL_TIMEOUT_MS }).catch(() => {});
    // The task exists, so even a request for its result that was never sent leaves the call's outcome open.
    throw error.mayHaveActed ? error : new RequestFailure("lost", error.message, error.details);
  }
}
