import { createSqlJobQueue, createSqlRelayStore } from "@typecall/relay/sql";
import { expect, onTestFinished, test } from "vitest";
import { COPIED_FORMATS } from "../../typecall/dist/store/copy.js";
import { openDatabase, openStore } from "../../typecall/dist/store/open.js";
import { scratch } from "../../typecall/test/cli/scratch.js";
import { Conversations } from "../dist/conversation/store.js";

test("copy-store knows the current format of every part", async () => {
  const where = { home: scratch().state };
  const { db, ...options } = openDatabase(where);
  const journal = await openStore(where, { db, ...options });
  onTestFinished(() => journal.close());
  await createSqlRelayStore(db, options);
  await createSqlJobQueue(db, options);
  await Conversations.open({ db, ...options });

  const formats = await db.selectFrom("typecall_formats").selectAll().execute();

  expect(Object.fromEntries(formats.map(({ part, version }) => [part, version]))).toEqual(COPIED_FORMATS);
});
