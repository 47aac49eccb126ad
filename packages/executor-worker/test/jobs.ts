import { DEFAULT_LIMITS, type Executor } from "@typecall/core";
import { createWorkerExecutor } from "@typecall/executor-worker";
import { afterAll } from "vitest";

/** Starts a script whose requests go to `onRequest`, or get `null` at once. */
export function start(
  executor: Executor,
  script: string,
  { limits, world, onRequest, onLog, session, tools = [["a", ["get", "read_text_file"]]] }: any = {},
) {
  const output: { logs: string[]; notes: string[]; displays: unknown[] } = {
    logs: [],
    notes: [],
    displays: [],
  };
  const execution = executor.start(
    {
      code: `(async function (input, context) { ${script}\n})`,
      context: {
        run: { id: "r" },
        actor: null,
        invocation: { id: "i", kind: "input" },
        principal: { id: "p", kind: "agent" },
      },
      tools,
      limits: { ...DEFAULT_LIMITS, ...limits },
      world: { seed: "5".repeat(32), clock: [], locale: "en-US", timeZone: "UTC", ...world },
      ...(session && { session }),
    },
    {
      request(id, request) {
        const answer = (value: unknown) =>
          execution.answer(id, { kind: "value", json: JSON.stringify(value) });
        if (onRequest) onRequest(answer, request);
        else answer(null);
      },
      cancel() {},
      idle() {},
      clock() {},
      log(text) {
        output.logs.push(text);
        onLog?.();
      },
      display: (item) => output.displays.push(item),
      note: (text) => output.notes.push(text),
    },
  );
  const result = execution.done.then((done: any) => ({
    ...done,
    ...output,
    value: done.json && JSON.parse(done.json),
  }));
  return { stop: () => execution.stop(), result };
}

/** One executor for a test file. `call` runs a function's text in it, and throws if the run fails. */
export function sharedExecutor() {
  const executor = createWorkerExecutor();
  afterAll(() => executor.close());
  const run = (script: string, options?: object) => start(executor, script, options).result;
  const call = async (fn: unknown, args: unknown[] = [], options?: object) => {
    const { error, value } = await run(
      `return (${String(fn)})(...JSON.parse(${JSON.stringify(JSON.stringify(args))}))`,
      options,
    );
    if (error) throw new Error(error.message);
    return value;
  };
  return { run, call };
}
