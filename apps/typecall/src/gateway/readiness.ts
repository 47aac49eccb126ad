import type { Journal } from "@typecall/core";
import { until, within } from "./waiting.js";

const STORE_WAIT_MS = 2000;
/** Anyone may ask, so the store is read at most this often. */
const FRESH_MS = 500;

/** Gives the function that says whether the store answers. At most one read is ever open. */
export function watchStore(journal: Journal): () => Promise<boolean> {
  let probe: Promise<boolean> | undefined;
  return async () => {
    probe ??= journal
      .getRecord({ kind: "app", key: "readiness" })
      .then(
        () => true,
        () => false,
      )
      .finally(() => setTimeout(() => (probe = undefined), FRESH_MS).unref());
    const answer = probe;
    return (await within(STORE_WAIT_MS, [], ({ signal }) => until(answer, signal))) ?? false;
  };
}
