import { type Attendance, formatReply, type RunOptions, type RunResult, TypecallError } from "@typecall/core";
import { createToolkit, type Toolkit, type ToolkitReply, type Typecall } from "typecall";
import type { App } from "typecall/app";
import type { Call } from "../conversation/entry.js";

/** How long a script may go on once its process is shutting down. */
const GRACE_MS = 5000;

/** Who attends a call. */
export interface Attendant
  extends Pick<Attendance, "approve" | "elicit" | "onEvent">,
    Pick<RunOptions, "actor" | "invocation"> {
  /** With the reason `interrupted`, the call is left fit to be carried out again. Any other ends it. */
  readonly signal: AbortSignal;
  /** An earlier attempt was interrupted, so an aborted run was not given up by a person. */
  readonly isRecovery?: boolean | undefined;
  /** Hears of a run before it starts or continues. */
  readonly onRun?: ((run: string) => void) | undefined;
  /** Gets a run's waiting calls decided, however long that takes. Without it, such a run is left paused. */
  readonly decide?: ((run: string) => Promise<void>) | undefined;
}

/** Whether the work that `signal` has aborted will be taken up again. */
export function isInterrupted({ aborted, reason }: AbortSignal): boolean {
  return aborted && TypecallError.is(reason) && reason.code === "interrupted";
}

function field(input: unknown, name: string): string | undefined {
  const value: unknown = typeof input === "object" && input !== null ? Reflect.get(input, name) : undefined;
  return typeof value === "string" ? value : undefined;
}

/** What a call has for a person to read: its script, query or run. */
export function subjectOf({ input }: Pick<Call, "input">): string {
  return field(input, "code") ?? field(input, "query") ?? field(input, "run") ?? "";
}

function wasAborted(result: RunResult | undefined): boolean {
  return result?.error?.code === "aborted";
}

/** Runs `work` with a signal that follows `signal`, but only after a grace if that is an interruption. */
async function withGrace<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    if (isInterrupted(signal)) timer = setTimeout(() => controller.abort(), GRACE_MS);
    else controller.abort();
  };
  signal.throwIfAborted();
  signal.addEventListener("abort", stop);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
  }
}

/** A call, and the id that was stored for its run. */
export type StoredCall = Pick<Call, "name" | "input" | "run">;

/** Carries out stored calls so that, however often one is taken up again, its script's calls are made once. */
export class Scripts {
  readonly toolkit: Toolkit;
  readonly #typecall: Typecall;
  /** A script on Node has I/O of its own, which `reuse` would not keep from happening again. */
  readonly #canRepeat: boolean;

  constructor({ typecall, config }: App) {
    this.#canRepeat = config.workspace?.executor !== "node";
    this.#typecall = typecall;
    this.toolkit = createToolkit(typecall);
  }

  /**
   * Starts the call's run, or resumes it if the journal has it. A reply whose result has `waiting` is not
   * final. Rejects with the signal's reason if that ended it.
   */
  async carryOut(call: StoredCall, attendant: Attendant): Promise<ToolkitReply> {
    const { signal, decide, onRun, isRecovery, ...attendance } = attendant;
    const send = (name: string, input: unknown, run: string | undefined): Promise<ToolkitReply> => {
      if (run !== undefined) onRun?.(run);
      return withGrace(signal, (graced) =>
        this.toolkit.call(name, input, { ...attendance, id: run, signal: graced }),
      );
    };
    const resume = (run: string): Promise<ToolkitReply> => send("resume", { run }, run);

    const attempts = await this.#attempts(call);
    const last = attempts.at(-1);
    let reply: ToolkitReply;
    if (last === undefined)
      reply = await send(call.name, call.input, call.name === "resume" ? field(call.input, "run") : call.run);
    else if (!wasAborted(last) || !isRecovery || !this.#canRepeat) reply = await resume(last.run);
    else {
      // A shutdown aborted it, and an aborted run cannot be resumed. A new one can reuse what it finished.
      const { source: code, session } = (await this.#typecall.runtime.inspect(last.run)).header;
      reply = await send(
        "execute",
        { code, session: session?.name, reuse: last.run },
        `${call.run}.${attempts.length + 1}`,
      );
    }
    while (reply.result?.waiting !== undefined && decide !== undefined) {
      await decide(reply.result.run);
      reply = await resume(reply.result.run);
    }
    if (wasAborted(reply.result) || reply.result?.waiting !== undefined) signal.throwIfAborted();
    return reply;
  }

  /** How the call's run stands, if it has begun. */
  async standing(call: StoredCall): Promise<RunResult | undefined> {
    const resumed = call.name === "resume" ? field(call.input, "run") : undefined;
    return resumed === undefined ? (await this.#attempts(call)).at(-1) : this.#find(resumed);
  }

  /** Ends the call without running any more of it, and says what it had done. */
  async giveUp(call: StoredCall): Promise<ToolkitReply> {
    const { runtime } = this.#typecall;
    const standing = await this.standing(call);
    if (standing === undefined) return { text: "Not run: the turn was stopped.", images: [], isError: true };
    const result = await runtime.cancel(standing.run).catch((error: unknown) => {
      if (TypecallError.is(error) && error.code === "run_active") return standing;
      throw error;
    });
    const { maxReplyBytes } = runtime.limits;
    return { ...formatReply(result, { maxReplyBytes }), isError: result.status !== "ok", result };
  }

  async #attempts({ run }: StoredCall): Promise<RunResult[]> {
    const attempts: RunResult[] = [];
    for (
      let next = await this.#find(run);
      next !== undefined;
      next = await this.#find(`${run}.${attempts.length + 1}`)
    )
      attempts.push(next);
    return attempts;
  }

  #find(run: string): Promise<RunResult | undefined> {
    return this.#typecall.runtime.result(run).catch((error: unknown) => {
      if (TypecallError.is(error) && error.code === "run_not_found") return undefined;
      throw error;
    });
  }
}
