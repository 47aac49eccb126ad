/** All that a queue knows of a job. Its content stays in the relay's store. */
export interface QueuedJob {
  readonly id: string;
  /** Jobs that share it run one at a time, in the order in which they were enqueued. */
  readonly conversation: string;
  /** How long one attempt may take, not counting {@link Attempt.until}. */
  readonly timeoutMs: number;
  /** The only machine that may run it, for a queue that routes. */
  readonly machine?: string | undefined;
}

/** One try at a job. */
export interface Attempt {
  readonly job: QueuedJob;
  /** Rises from 1. A later attempt follows a worker that died or closed, or a handler that rejected. */
  readonly number: number;
  /**
   * Aborts with a `TypecallError`. After the codes `cancelled` and `timeout` the job is over. After
   * `interrupted` (the queue is closing, or another worker has taken over) it gets another attempt.
   */
  readonly signal: AbortSignal;
  /**
   * Waits, with the timeout's clock stopped, until `check` gives a value. It checks at once, after each
   * {@link JobQueue.notify}, and whenever else it likes. Rejects with the signal's reason.
   */
  until<T>(check: () => Promise<T | undefined>): Promise<T>;
  /** A queue that routes has this. Once the handler resolves, the job waits for a worker on that machine. */
  moveTo?(machine: string): void;
}

/** Resolving ends the job. Rejecting gets it another attempt after a pause, still ahead of later jobs. */
export type JobHandler = (attempt: Attempt) => Promise<void>;

/**
 * Decides when and where jobs run: durably, at least once, and in order within a conversation.
 *
 * It takes no part in transactions. The relay commits a job to its store together with whatever cursor led to
 * it, then enqueues it until that has surely worked.
 */
export interface JobQueue {
  /** The machine whose jobs this process takes, besides those for any machine. Only a queue that routes has one. */
  readonly machine?: string | undefined;
  /**
   * Durable once it resolves. Does nothing for an id that is waiting or running, or that ended in the last day
   * and is among the last 500 of its conversation.
   */
  enqueue(job: QueuedJob): Promise<void>;
  /**
   * Starts running jobs in this process until `close`. Call it once. A job starts only while fewer than
   * `concurrency` are at work, and one that waits in {@link Attempt.until} is not.
   */
  work(handler: JobHandler, options: { readonly concurrency: number }): void;
  /** Drops a waiting job, or aborts a running one, in any process. An unknown or ended id is ignored. */
  cancel(id: string, conversation: string): Promise<void>;
  /** Makes the job's {@link Attempt.until} check again, in any process. */
  notify(id: string, conversation: string): Promise<void>;
  /** For a queue in another system: rejects with the cause and the fix while jobs cannot get through. */
  check?(): Promise<void>;
  /** Asks for no more jobs in this process. Those that it has, or that are on their way to it, go on. */
  drain(): void;
  /** Interrupts this process's attempts, waits for their handlers and leaves their jobs to other workers. */
  close(): Promise<void>;
}
