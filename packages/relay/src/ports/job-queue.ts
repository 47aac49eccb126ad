/** All that a queue knows of a job. Its content stays in the relay's store. */
export interface QueuedJob {
  readonly id: string;
  /** Jobs that share it run one at a time, in the order in which they were enqueued. */
  readonly conversation: string;
  /** How long one attempt may take, not counting {@link Attempt.until}. */
  readonly timeoutMs: number;
}

/** One try at a job. */
export interface Attempt {
  readonly job: QueuedJob;
  /** Counts from 1. A later attempt follows a worker that died or closed, or a handler that rejected. */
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
  /** Durable once it resolves. Does nothing for an id that is waiting, running, or ended in the last day. */
  enqueue(job: QueuedJob): Promise<void>;
  /**
   * Starts running jobs in this process until `close`. Call it once. A job starts only while fewer than
   * `concurrency` are at work, and one that waits in {@link Attempt.until} is not.
   */
  work(handler: JobHandler, options: { readonly concurrency: number }): void;
  /** Drops a waiting job, or aborts a running one, in any process. An unknown or ended id is ignored. */
  cancel(id: string): Promise<void>;
  /** Makes the job's {@link Attempt.until} check again, in any process. */
  notify(id: string): Promise<void>;
  /** Interrupts this process's attempts, waits for their handlers and leaves their jobs to other workers. */
  close(): Promise<void>;
}
