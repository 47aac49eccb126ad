import { createNodeExecutor } from "@typecall/workspace-executor";
import { onTestFinished } from "vitest";
import { setUp } from "../setup.js";

let runs = 0;

/** An executor in a fresh workspace, and a host for it whose one tool gives its arguments back. */
export async function setUpNode(files = {}, { isolation = "none", ...options }: Record<string, any> = {}) {
  const place = await setUp(files, { isolation });
  const executor = createNodeExecutor(place.workspace, { warmMs: 0, ...options });
  onTestFinished(() => executor.close());

  function start(script, { limits = {}, world = {}, session }: Record<string, any> = {}) {
    const id = `run-${++runs}`;
    const seen = { logs: [] as string[], notes: [] as string[], requests: [] as any[], clock: [] as any[] };
    let onLog;
    const logged = new Promise((resolve) => {
      onLog = resolve;
    });
    const execution = executor.start(
      {
        code: `(async function (input, context) { ${script}\n})`,
        context: {
          run: { id },
          actor: null,
          invocation: { id, kind: "input" },
          principal: { id: "t", kind: "agent" },
        },
        tools: [["a", ["echo"]]],
        limits: { cpuMs: 60_000, memoryMb: 256, maxLogChars: 8000, maxImages: 4, ...limits },
        world: { seed: "ab".repeat(16), clock: [], locale: "en-US", timeZone: "UTC", ...world },
        ...(session && { session }),
      },
      {
        request(number, request) {
          seen.requests.push(request);
          const json = request.kind === "call" ? request.args : "null";
          const delayMs = request.kind === "timer" ? request.delayMs : 0;
          setTimeout(() => execution.answer(number, { kind: "value", json }), delayMs).unref();
        },
        log: (text) => onLog(seen.logs.push(text)),
        note: (text) => void seen.notes.push(text),
        clock: (readings) => void seen.clock.push(...readings),
        cancel() {},
        idle() {},
        display() {},
      },
    );
    const done = execution.done.then((completion: any) => ({
      ...completion,
      ...seen,
      value: completion.json && JSON.parse(completion.json),
    }));
    return { id, execution, logged, done };
  }
  return { ...place, executor, start, run: (script, changes?) => start(script, changes).done };
}
