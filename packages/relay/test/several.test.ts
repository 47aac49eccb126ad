import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TypecallError } from "@typecall/core";
import type { JobHandler, QueuedJob } from "@typecall/relay";
import { createSqlRelayStore } from "@typecall/relay/sql";
import { openSqlite, processOwner } from "typecall/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { aborted, createWorld, eventually, outcome } from "./harness.js";

/** A queue whose attempts the test makes. */
function manualQueue() {
  const jobs: QueuedJob[] = [];
  let handler: JobHandler;
  const idle = async () => {};
  return {
    jobs,
    enqueue: async (job: QueuedJob) => void jobs.push(job),
    work: (given: JobHandler) => void (handler = given),
    cancel: idle,
    notify: idle,
    drain: idle,
    close: idle,
    attempt: (number: number) =>
      handler({ job: jobs[0], number, signal: new AbortController().signal, until: idle }),
  };
}

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

test("an attempt that the queue has replaced can neither take the job back nor end it", async () => {
  const { start, telegram, turns, texts, heard } = await createWorld();
  const queue = manualQueue();
  const gates = [gate(), gate()];
  await start(
    async ({ recovery }) => {
      await gates[Number(recovery)].opened;
      return { reply: recovery ? "later" : "earlier" };
    },
    { queue },
  );
  telegram.say("a");
  await eventually(() => expect(queue.jobs).not.toEqual([]));

  const first = outcome(queue.attempt(1));
  await eventually(() => expect(turns).toHaveLength(1));
  const third = queue.attempt(3);
  await eventually(() => expect(turns).toHaveLength(2));
  expect(await outcome(queue.attempt(2))).toBe("interrupted");
  gates[0].open();
  expect(await first).toBe("interrupted");
  gates[1].open();
  await third;

  await heard("later");
  expect([texts(), turns.length]).toEqual([["later"], 2]);
});

test("a leader that has been replaced without knowing it takes nothing until it leads again", async () => {
  const { start, telegram, heard, database, calls, texts } = await createWorld();
  const db = openSqlite(database);
  onTestFinished(() => db.destroy());
  const store = await createSqlRelayStore(db, { dialect: "sqlite", name: database, owner: processOwner() });
  const [renewal, refusal] = [gate(), gate()];
  let leases = 0;
  const lease = async () => leases++ === 0 || renewal.opened.then(() => true);
  const transaction = (work) => {
    const done = store.transaction(work);
    done.catch(refusal.open);
    return done;
  };
  await start(undefined, { store: { ...store, lease, transaction }, limits: { leaseMs: 60 } });
  onTestFinished(renewal.open);
  await telegram.until(() => calls("getUpdates").length > 0);
  await store.transaction((records) => records.put("term", "telegram", "another's"));

  telegram.say("a");
  await refusal.opened;
  expect([await store.list("inbox"), telegram.unconfirmed()]).toEqual([[], 1]);
  renewal.open();

  await heard("re: a");
  expect(texts()).toEqual(["re: a"]);
});

test("open jobs are given to a queue that has taken the place of theirs", async () => {
  const { start, telegram, heard, texts } = await createWorld();
  const queue = manualQueue();
  const before = await start(undefined, { queue });
  for (const text of ["a", "b"]) {
    const known = new Set(queue.jobs.map(({ id }) => id));
    telegram.say(text);
    await eventually(() => expect(queue.jobs.some(({ id }) => !known.has(id))).toBe(true));
  }
  telegram.say("/status");
  await heard("2 waiting");
  await before.close();

  await start();

  await heard("re: b");
  expect(texts().slice(1)).toEqual(["re: a", "re: b"]);
});

test("a turn that meets an outage of the store is recovered, not failed", async () => {
  const { start, telegram, heard, texts } = await createWorld();
  await start(async ({ recovery }) => {
    if (!recovery) throw new TypecallError("store_unavailable", "The store is away.");
    return { reply: "recovered" };
  });
  telegram.say("a");
  await heard("recovered");
  expect(texts()).toEqual(["recovered"]);
});

test("attachments follow their conversation to another machine, under the same path", async () => {
  const { start, telegram, heard, folder, turns } = await createWorld();
  const on = (name: string) => {
    mkdirSync(join(folder, name, "inbox"), { recursive: true });
    return { workspace: join(folder, name), placement: "anywhere" } as const;
  };
  const first = await start(undefined, on("first"));
  telegram.say("keep", { document: { name: "orders.csv", bytes: Buffer.from("ours") } });
  await heard("re: keep");
  await first.close();
  const [{ path }] = turns[0].attachments;
  const second = on("second");
  writeFileSync(join(second.workspace, "inbox/orders.csv"), "another conversation's");

  await start(
    async ({ workspace }) => ({ reply: `read ${readFileSync(join(workspace, path), "utf8")}` }),
    second,
  );
  telegram.say("read it");

  expect((await heard("read ")).text).toBe("read ours");
});

test("a placement that needs routing is refused with a queue that has none", async () => {
  const { start } = await createWorld();
  expect(await outcome(start(undefined, { placement: "sticky" }))).toBe("invalid_options");
});

test("a drain waits for the job at work and its reply, but not for a question or for ever", async () => {
  const { start, telegram, turns, texts, question } = await createWorld();
  const work = gate();
  const run = async (turn) => {
    if (turn.prompt === "ask") await turn.actions.askApproval("k", { tool: "t", arguments: {} });
    await (turn.prompt === "hang" ? aborted(turn) : work.opened);
    return { reply: "finished" };
  };
  const relay = await start(run, { limits: { drainMs: 600_000 } });
  telegram.say("ask", { topic: 1 });
  await question();
  telegram.say("work", { topic: 2 });
  await eventually(() => expect(turns).toHaveLength(2));
  const drained = relay.drain();
  work.open();
  await drained;
  await relay.close();
  expect(texts().slice(1)).toEqual(["finished"]);

  const impatient = await start(run, { limits: { drainMs: 50 } });
  telegram.say("hang", { topic: 3 });
  const hanging = await eventually(() => turns.find(({ prompt }) => prompt === "hang") ?? Promise.reject());
  await impatient.drain();
  expect(hanging.signal.aborted).toBe(false);
});
