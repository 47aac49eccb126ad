import { isAbsolute, relative } from "node:path";
import { TypecallError } from "@typecall/core";
import Value from "typebox/value";
import { pause } from "../../bell.js";
import type { Driver, JobActions } from "../../ports/driver.js";
import type { Log } from "../../ports/log.js";
import { textAt } from "../fields.js";
import { type Call, faultOf } from "../job/calls.js";
import { type Letter, type Mailbox, POLL_MS } from "../mailbox.js";
import { announceLostSession } from "../session.js";
import { type Event, heartbeat, type Pulse, Request } from "./protocol.js";
import type { Seal } from "./seal.js";

/** What a host's jobs share. */
export interface Site {
  readonly mailbox: Mailbox;
  readonly driver: Driver;
  /** With its links resolved. */
  readonly workspace: string;
  readonly seal: Seal;
  readonly silenceMs: number;
  readonly closing: AbortSignal;
  readonly log: Log | undefined;
}

/** One job on the host, from the moment that its request was taken. */
export class HostJob {
  readonly #site: Site;
  readonly #id: string;
  readonly #over = new AbortController();
  #written: Promise<number> = Promise.resolve(-1);

  constructor(site: Site, id: string) {
    this.#site = site;
    this.#id = id;
  }

  /** Gives the event's number. One that cannot be written takes none, since the relay would wait for it. */
  #emit(event: Event): Promise<number> {
    const before = this.#written;
    const writing = before.then(async (last) => {
      await this.#site.mailbox.write(`${this.#id}.event-${last + 1}`, event);
      return last + 1;
    });
    this.#written = writing.catch(() => before);
    return writing;
  }

  async #ask(event: Event): Promise<string> {
    const { mailbox } = this.#site;
    const { signal } = this.#over;
    signal.throwIfAborted();
    const name = `${this.#id}.answer-${await this.#emit(event)}`;
    for (; ; await pause(POLL_MS, signal)) {
      signal.throwIfAborted();
      const letter = await mailbox.read(name);
      if (letter === undefined) continue;
      await mailbox.remove(name);
      const body = letter.fault === undefined ? letter.body : undefined;
      const value = textAt(body, "value");
      if (value !== undefined) return value;
      throw new TypecallError(
        textAt(body, "code") ?? "host_protocol",
        textAt(body, "message") ?? "The relay's answer is unusable.",
      );
    }
  }

  #actions(): JobActions {
    const ask = (key: string, call: Call): Promise<string> => this.#ask({ type: "call", key, call });
    const tell = async (key: string, call: Call): Promise<void> => {
      await ask(key, call);
    };
    return {
      message: (key, text) => tell(key, { action: "message", text }),
      speak: (key, text) => tell(key, { action: "speak", text }),
      react: (key, emoji) => tell(key, { action: "react", emoji }),
      sendFile: (key, path, { caption, as } = {}) =>
        tell(key, {
          action: "send_file",
          // The relay has the workspace mounted somewhere else.
          path: isAbsolute(path) ? relative(this.#site.workspace, path) : path,
          ...(caption && { caption }),
          ...(as && { as }),
        }),
      async askApproval(key, { tool, arguments: args, run, note }) {
        const answer = await ask(key, {
          action: "ask_approval",
          tool,
          arguments: args,
          ...(run && { run }),
          ...(note && { note }),
        });
        return answer === "approve" || answer === "approve-tool" ? answer : "deny";
      },
    };
  }

  /** Beats, and ends the job if the relay cancels it or falls silent. */
  async #watch(pulse: Pulse): Promise<void> {
    const { mailbox, silenceMs, closing } = this.#site;
    const { signal } = this.#over;
    const beat = heartbeat(mailbox, `${this.#id}.host`);
    const stopped = (code: string, why: string): TypecallError =>
      new TypecallError(code, `${why} Part of the work may have been done.`);
    for (; !signal.aborted; await pause(POLL_MS, signal)) {
      await beat();
      if (closing.aborted) throw stopped("host_lost", "The host was shut down.");
      if (await mailbox.read(`${this.#id}.cancel`)) throw stopped("cancelled", "The job was cancelled.");
      if ((await pulse.silenceMs()) > silenceMs)
        throw stopped("cancelled", "The host stopped hearing from the relay.");
    }
  }

  async #work(letter: Letter): Promise<Event> {
    const { driver, workspace, seal } = this.#site;
    const request = letter.fault === undefined ? letter.body : undefined;
    if (!Value.Check(Request, request))
      throw new TypecallError(
        "host_protocol",
        `The host refused the request: ${letter.fault ?? "its fields are not those of a request"}.`,
      );
    const actions = this.#actions();
    const session = request.session === undefined ? undefined : seal.open(request.session);
    if (request.session !== undefined && session === undefined) await announceLostSession({ actions });
    const { reply } = await driver.run({
      ...request,
      id: this.#id,
      workspace,
      signal: this.#over.signal,
      recovery: false,
      checkpoint: undefined,
      // A job on the host is never continued, so nothing would read a checkpoint.
      saveCheckpoint: () => Promise.resolve(),
      actions,
      session,
      saveSession: async (value) => {
        await this.#ask({ type: "session", session: seal.close(value) });
      },
    });
    return { type: "done", ...(reply !== undefined && { reply }) };
  }

  /** Tells the relay that the job has failed. */
  async fail(error: unknown): Promise<void> {
    await this.#emit({ type: "failed", ...faultOf(error, this.#site.log) });
  }

  /** Rejects only if the folder cannot take the job's last event. */
  async run(request: Letter, pulse: Pulse): Promise<void> {
    const watching = this.#watch(pulse).catch((reason: unknown) => this.#over.abort(reason));
    const working = this.#work(request).finally(() => {
      this.#over.abort(
        new TypecallError("job_over", "This job is over, so nothing more can be done in its name."),
      );
      return watching;
    });
    await working.then((event) => this.#emit(event)).catch((error: unknown) => this.fail(error));
  }
}
