import { TypecallError } from "@typecall/core";
import type { JobHandler, JobQueue, QueuedJob } from "../ports/job-queue.js";
import { Link } from "./link.js";
import { type Settings, settingsOf, type TemporalQueueOptions } from "./options.js";
import { type ClientSdk, loadClient, sdkVersion } from "./sdk.js";
import { QueueWorker } from "./worker.js";

class TemporalJobQueue implements JobQueue {
  readonly machine: string | undefined;
  readonly #client: ClientSdk;
  readonly #settings: Settings;
  readonly #link: Link;
  #worker: QueueWorker | undefined;
  #closed: Promise<void> | undefined;

  constructor(client: ClientSdk, settings: Settings) {
    this.machine = settings.machine;
    this.#client = client;
    this.#settings = settings;
    this.#link = new Link(client, settings);
  }

  enqueue({ id, conversation, timeoutMs, machine }: QueuedJob): Promise<void> {
    return this.#link.enqueue(conversation, { id, timeoutMs, leaseMs: this.#settings.leaseMs, machine });
  }

  work(handler: JobHandler, { concurrency }: { readonly concurrency: number }): void {
    if (this.#worker !== undefined || this.#closed !== undefined)
      throw new TypecallError(
        "already_working",
        "This queue has a handler, or is closed. Create another queue.",
      );
    const [client, settings, link] = [this.#client, this.#settings, this.#link];
    this.#worker = new QueueWorker({ client, settings, link, handler, concurrency });
  }

  async cancel(id: string, conversation: string): Promise<void> {
    await this.#link.signal(conversation, "cancel", id);
    for (const attempt of this.#worker?.attemptsAt(id) ?? []) attempt.abort("cancelled");
  }

  notify(id: string, conversation: string): Promise<void> {
    return this.#link.signal(conversation, "notify", id);
  }

  async check(): Promise<void> {
    await this.#link.check();
    if (this.#worker?.fault !== undefined) throw this.#worker.fault;
  }

  drain(): void {
    this.#worker?.drain();
  }

  close(): Promise<void> {
    this.#closed ??= Promise.resolve(this.#worker?.close()).finally(() => this.#link.close());
    return this.#closed;
  }
}

/**
 * A job queue on Temporal, with one workflow for each conversation and one activity for each job. It connects
 * when it is first used, and again after an outage. Throws `invalid_options`, or `missing_dependency` without
 * the Temporal SDK. Its methods reject with `queue_unavailable`.
 */
export async function createTemporalJobQueue(options: TemporalQueueOptions): Promise<JobQueue> {
  const settings = settingsOf(options);
  sdkVersion();
  return new TemporalJobQueue(await loadClient(), settings);
}
