import { createMemoryJournal, DEFAULT_LIMITS } from "@typecall/core";
import { describeJournal } from "@typecall/core/testing";
import { expect, test } from "vitest";

describeJournal(() => createMemoryJournal());

const principal = { id: "local", kind: "agent" };

async function add(journal, id, { status = "ok", family = id, value = null } = {}) {
  const header = { id, family, principal, source: "", createdAt: 0, limits: DEFAULT_LIMITS };
  const result = { run: id, status, value, logs: [], diagnostics: [], calls: [] };
  await (await journal.create(header)).commit({ entries: [], result, sync: false });
}

const ids = async (journal) => (await journal.list(principal, {})).map((run) => run.header.id);

test("forgets the oldest runs past its limit, but no paused run and no half of a family", async () => {
  const journal = createMemoryJournal({ maxRuns: 4 });
  await add(journal, "paused", { status: "paused" });
  await add(journal, "first", { status: "failed" });
  await add(journal, "single");
  await add(journal, "second", { family: "first" });
  await add(journal, "x");
  expect(await ids(journal)).toEqual(["x", "second", "first", "paused"]);

  await add(journal, "y");
  expect(await ids(journal)).toEqual(["y", "x", "paused"]);
});

test("forgets runs past its size limit", async () => {
  const journal = createMemoryJournal({ maxChars: 2500 });
  for (const id of ["a", "b", "c", "d"]) await add(journal, id, { value: "x".repeat(1000) });

  expect(await ids(journal)).toEqual(["d", "c", "b"]);
});
