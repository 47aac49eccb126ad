import type { Invocation } from "../command.js";
import { withTypecall } from "../setup.js";

/** `typecall serve`. */
export function serve(invocation: Invocation): Promise<number> {
  const port = invocation.flags.integer("http", 0, 65_535);
  const transport = port === undefined ? "stdio" : `port ${port}`;
  return withTypecall(invocation, () =>
    Promise.reject(new Error(`This build has no gateway to serve on ${transport}.`)),
  );
}
