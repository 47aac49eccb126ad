import { TypecallError } from "@typecall/core";

/** Whether an error says nothing against the job itself. A driver that rejects with one gets a recovery. */
export function isPassing(error: unknown): boolean {
  return TypecallError.is(error) && ["interrupted", "store_unavailable", "store_busy"].includes(error.code);
}
