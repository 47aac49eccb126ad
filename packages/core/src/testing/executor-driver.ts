import type {
  Answer,
  ClockReading,
  Completion,
  Display,
  Execution,
  Executor,
  Job,
  Request,
  ScriptContext,
} from "../ports/executor.js";

/** How a test departs from the usual job and the usual host. */
export interface DriveOptions {
  readonly limits?: Partial<Job["limits"]>;
  readonly world?: Partial<Job["world"]>;
  readonly tools?: Job["tools"];
  readonly context?: ScriptContext;
  readonly session?: NonNullable<Job["session"]>;
  /** Answers a request in place of the usual host. */
  readonly answer?: (request: Request) => Answer | Promise<Answer> | undefined;
  /** Gives exactly these answers, in this order, each as soon as its request was made. */
  readonly replay?: Transcript["answers"];
  readonly onLog?: (execution: Execution) => void;
}

/** All that passed between an executor and its host. */
export interface Transcript {
  readonly completion: Completion;
  /** The parsed value of a job that succeeded. */
  readonly value: unknown;
  readonly requests: readonly Request[];
  readonly answers: readonly (readonly [id: number, answer: Answer])[];
  readonly clock: readonly ClockReading[];
  readonly logs: readonly string[];
  readonly displays: readonly Display[];
  readonly notes: readonly string[];
  /** For each `idle`, the answers taken and the requests made so far. */
  readonly idles: readonly (readonly [answers: number, requests: number])[];
}

/** Runs the body of a script to its end. */
export type Drive = (script: string, options?: DriveOptions) => Promise<Transcript>;

export function contextOf(run: string): ScriptContext {
  return {
    run: { id: run },
    actor: "kim",
    invocation: { id: "first", kind: "input" },
    principal: { id: "tester", kind: "agent" },
  };
}

/** Wraps a script's body as the compiler does, keeping its line numbers. */
export function programOf(script: string): string {
  return `(async function (input, context) { ${script}\n})`;
}

export function valueAnswer(value: unknown): Answer {
  return { kind: "value", json: JSON.stringify(value) };
}

/** `a.fail` fails, any other tool gives its arguments back, and any other request gives itself back. */
function usualAnswer(request: Request): Answer {
  if (request.kind !== "call") return valueAnswer(request);
  if (request.name !== "fail") return { kind: "value", json: request.args };
  const error = { code: "tool_error", message: "quota", tool: "a.fail", data: { wait: 9 } };
  return { kind: "error", error: { ...error, outcome: "failed" } };
}

function jobOf(script: string, options: DriveOptions): Job {
  return {
    code: programOf(script),
    context: options.context ?? contextOf("run-1"),
    tools: options.tools ?? [["a", ["get", "put", "fail", "saved", "get-user", "read_text_file"]]],
    limits: { cpuMs: 60_000, memoryMb: 256, maxLogChars: 8000, maxImages: 4, ...options.limits },
    world: {
      seed: "0123456789abcdef".repeat(2),
      clock: [],
      locale: "en-US",
      timeZone: "UTC",
      ...options.world,
    },
    ...(options.session === undefined ? {} : { session: options.session }),
  };
}

/** Plays the host for one job. */
export async function drive(
  executor: Executor,
  script: string,
  options: DriveOptions = {},
): Promise<Transcript> {
  const requests: Request[] = [];
  const answers: (readonly [number, Answer])[] = [];
  const clock: ClockReading[] = [];
  const logs: string[] = [];
  const displays: Display[] = [];
  const notes: string[] = [];
  const idles: [number, number][] = [];
  const timers = new Map<number, NodeJS.Timeout>();
  const give = (id: number, answer: Answer): void => {
    answers.push([id, answer]);
    execution.answer(id, answer);
  };
  const execution = executor.start(jobOf(script, options), {
    request(id, request) {
      if (id !== requests.push(request)) throw new Error(`Request ${requests.length} has the id ${id}.`);
      const { replay } = options;
      if (replay !== undefined) {
        for (let next = replay[answers.length]; next && next[0] <= id; next = replay[answers.length])
          give(...next);
        return;
      }
      const chosen = options.answer?.(request);
      if (chosen === undefined && request.kind === "timer") {
        timers.set(id, setTimeout(give, request.delayMs, id, valueAnswer(null)));
      } else void Promise.resolve(chosen ?? usualAnswer(request)).then((answer) => give(id, answer));
    },
    cancel: (id) => clearTimeout(timers.get(id)),
    idle: (taken) => void idles.push([taken, requests.length]),
    clock: (readings) => void clock.push(...readings),
    log(text) {
      logs.push(text);
      options.onLog?.(execution);
    },
    display: (item) => void displays.push(item),
    note: (text) => void notes.push(text),
  });
  const completion = await execution.done;
  for (const timer of timers.values()) clearTimeout(timer);
  const json = completion.status === "ok" ? completion.json : undefined;
  const value: unknown = json === undefined ? undefined : JSON.parse(json);
  return { completion, value, requests, answers, clock, logs, displays, notes, idles };
}
