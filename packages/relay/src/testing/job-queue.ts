import { setTimeout as sleep } from "node:timers/promises";
import { TypecallError } from "@typecall/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Attempt, JobHandler, JobQueue, QueuedJob } from "../ports/job-queue.js";

/** An empty back end, for one test. */
export interface QueueBackEnd {
  /** A queue on it, as another process would open one. The suite closes it. */
  open(): Promise<JobQueue>;
  /** Cuts a queue off, as if its process had died, so that others come to take its jobs. */
  sever(queue: JobQueue): Promise<void> | void;
}

const job = (id: string, conversation = "c", timeoutMs = 600_000): QueuedJob => ({
  id,
  conversation,
  timeoutMs,
});

const eventually = (check: () => void): Promise<void> => vi.waitFor(check, { timeout: 60_000, interval: 10 });

/** The code with which an attempt is aborted, once it is. */
async function abortOf({ signal }: Attempt): Promise<string> {
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
  const reason: unknown = signal.reason;
  return TypecallError.is(reason) ? reason.code : "no TypecallError";
}

/** The tests that every {@link JobQueue} passes. */
export function describeJobQueue(name: string, create: () => Promise<QueueBackEnd> | QueueBackEnd): void {
  async function setUp(): Promise<{
    backEnd: QueueBackEnd;
    seen: string[];
    open: (handler?: JobHandler, concurrency?: number) => Promise<JobQueue>;
    note: JobHandler;
    hold: JobHandler;
  }> {
    const backEnd = await create();
    const seen: string[] = [];
    const note: JobHandler = async (attempt) => void seen.push(`${attempt.job.id}#${attempt.number}`);
    return {
      backEnd,
      seen,
      note,
      // Jobs whose ids start with "long" run until they are aborted.
      async hold(attempt) {
        await note(attempt);
        if (attempt.job.id.startsWith("long")) seen.push(await abortOf(attempt));
      },
      async open(handler, concurrency = 4) {
        const queue = await backEnd.open();
        onTestFinished(() => queue.close());
        if (handler) queue.work(handler, { concurrency });
        return queue;
      },
    };
  }

  describe(`${name} as a job queue`, () => {
    test("keeps a job until a worker comes, and runs an id once", async () => {
      const { open, seen, note } = await setUp();
      const first = await open();
      await first.enqueue(job("a"));
      await first.enqueue(job("a"));
      await first.close();
      const queue = await open(note);
      await queue.enqueue(job("b"));
      await eventually(() => expect(seen).toContain("b#1"));
      await queue.enqueue(job("a"));
      await queue.enqueue(job("c"));
      await eventually(() => expect(seen).toEqual(["a#1", "b#1", "c#1"]));
    });

    test("runs each conversation in order, one job at a time, across workers", async () => {
      const { open, seen } = await setUp();
      const handler: JobHandler = async ({ job: { id } }) => {
        seen.push(`${id} starts`);
        await sleep(5);
        seen.push(`${id} ends`);
      };
      const [queue] = [await open(handler), await open(handler)];
      const numbers = [1, 2, 3, 4, 5];
      for (const n of numbers) for (const c of "xyz") await queue.enqueue(job(`${c}${n}`, c));
      await eventually(() => expect(seen).toHaveLength(30));
      for (const c of "xyz")
        expect(seen.filter((line) => line.startsWith(c))).toEqual(
          numbers.flatMap((n) => [`${c}${n} starts`, `${c}${n} ends`]),
        );
    });

    test("runs conversations in parallel, up to the limit", async () => {
      const { open, seen, hold } = await setUp();
      const queue = await open(hold, 2);
      for (const id of ["long1", "long2"]) await queue.enqueue(job(id, id));
      await eventually(() => expect(seen.toSorted()).toEqual(["long1#1", "long2#1"]));
      await queue.enqueue(job("third", "other"));
      await sleep(200);
      await queue.cancel("long1", "long1");
      await eventually(() => expect(seen.slice(2)).toEqual(["cancelled", "third#1"]));
    });

    test("aborts a job at its timeout, and does not run it again", async () => {
      const { open, seen, hold } = await setUp();
      const queue = await open(hold);
      await queue.enqueue(job("long", "c", 100));
      await queue.enqueue(job("next"));
      await eventually(() => expect(seen).toEqual(["long#1", "timeout", "next#1"]));
    });

    test("stops the clock while a job waits, wakes it from elsewhere, and starts the clock again", async () => {
      const { open, seen } = await setUp();
      const answers: string[] = [];
      await open(async (attempt) => {
        seen.push("asks");
        seen.push(await attempt.until(async () => answers[0]));
        seen.push(await abortOf(attempt));
      });
      const other = await open();
      await other.enqueue(job("a", "c", 300));
      await eventually(() => expect(seen).toEqual(["asks"]));
      await sleep(500);
      answers.push("yes");
      await other.notify("a", "c");
      await eventually(() => expect(seen).toEqual(["asks", "yes", "timeout"]));
    });

    test("runs other conversations while a job waits", async () => {
      const { open, seen, note } = await setUp();
      const queue = await open(async (attempt) => {
        await note(attempt);
        if (attempt.job.id === "asking") await attempt.until(async () => undefined);
      }, 1);
      await queue.enqueue(job("asking", "first"));
      await queue.enqueue(job("behind", "first"));
      await eventually(() => expect(seen).toEqual(["asking#1"]));
      await queue.enqueue(job("elsewhere", "second"));
      await eventually(() => expect(seen).toEqual(["asking#1", "elsewhere#1"]));
    });

    test("cancels waiting and running jobs from elsewhere, and ignores unknown ids", async () => {
      const { open, seen, note } = await setUp();
      await open(async (attempt) => {
        await note(attempt);
        if (attempt.job.id !== "asking") return;
        await attempt.until(async () => undefined).finally(async () => seen.push(await abortOf(attempt)));
      });
      const other = await open();
      for (const id of ["asking", "dropped", "kept"]) await other.enqueue(job(id));
      await eventually(() => expect(seen).toEqual(["asking#1"]));
      for (const id of ["unknown", "dropped", "asking"]) await other.cancel(id, "c");
      await other.notify("unknown", "c");
      await other.cancel("unknown", "unheard of");
      await eventually(() => expect(seen).toEqual(["asking#1", "cancelled", "kept#1"]));
    });

    test("tries a rejected job again, ahead of later ones", async () => {
      const { open, seen, note } = await setUp();
      const queue = await open(async (attempt) => {
        await note(attempt);
        if (seen.length === 1) throw new Error("The store is away.");
      });
      for (const id of ["a", "b"]) await queue.enqueue(job(id));
      await eventually(() => expect(seen).toEqual(["a#1", "a#2", "b#1"]));
    });

    test("leaves a closing worker's job to the next worker", async () => {
      const { open, seen, note, hold } = await setUp();
      const first = await open(hold);
      for (const id of ["long", "next"]) await first.enqueue(job(id));
      await eventually(() => expect(seen).toEqual(["long#1"]));
      await first.close();
      expect(seen).toEqual(["long#1", "interrupted"]);
      await open(note);
      await eventually(() => expect(seen.slice(2)).toEqual(["long#2", "next#1"]));
    });

    test("lets a draining worker finish its job, and gives the next to another", async () => {
      const { open, seen, note } = await setUp();
      let finish = (): void => {};
      const first = await open(async ({ job: { id }, signal }) => {
        seen.push(`first has ${id}`);
        if (id === "a") await new Promise<void>((resolve) => void (finish = resolve));
        seen.push(signal.aborted ? "aborted" : "finished");
      }, 1);
      for (const id of ["a", "b"]) await first.enqueue(job(id));
      await eventually(() => expect(seen).toEqual(["first has a"]));
      first.drain();
      await sleep(100);
      finish();
      await eventually(() => expect(seen).toContain("finished"));
      await open(note);
      await eventually(() => expect(seen).toEqual(["first has a", "finished", "b#1"]));
    });

    test("takes over from a dead worker, and not from a live one", async () => {
      const { backEnd, open, seen, note, hold } = await setUp();
      const first = await open(hold);
      for (const id of ["long", "next"]) await first.enqueue(job(id));
      await eventually(() => expect(seen).toEqual(["long#1"]));
      await open(note);
      await sleep(200);
      expect(seen).toEqual(["long#1"]);
      await backEnd.sever(first);
      await eventually(() =>
        expect(seen.filter((line) => line.includes("#"))).toEqual(["long#1", "long#2", "next#1"]),
      );
    });
  });
}
