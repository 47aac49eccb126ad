// Subscribes a relay to source.mjs, and prints the prompt that its events make. It needs no bot and no model.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createRelay, createTelegramChannel } from "@typecall/relay";
import { startFakeTelegram } from "@typecall/relay/fake-telegram";
import { createSqlJobQueue, createSqlRelayStore } from "@typecall/relay/sql";
import { createEventTrigger, eventSources } from "@typecall/relay/triggers";
import { openSqlite, processOwner } from "typecall/sqlite";

const folder = mkdtempSync(join(tmpdir(), "events-"));
const [file, socket] = [join(folder, "builds.txt"), join(folder, "builds.sock")];
appendFileSync(file, "Build 40 failed\n");
const source = spawn(
  process.execPath,
  [fileURLToPath(new URL("source.mjs", import.meta.url)), file, socket],
  {
    stdio: ["ignore", "pipe", "inherit"],
  },
);
process.once("exit", () => source.kill());
await once(source.stdout, "data");

const telegram = await startFakeTelegram();
const { token, owner, apiRoot } = telegram;
const db = openSqlite(join(folder, "relay.db"));
const sql = { dialect: "sqlite", name: "relay.db", owner: processOwner() };
const prompts = [];
const relay = createRelay({
  channel: createTelegramChannel({ token, owner, apiRoot }),
  store: await createSqlRelayStore(db, sql),
  queue: await createSqlJobQueue(db, sql),
  workspace: mkdtempSync(join(folder, "workspace-")),
  triggers: [createEventTrigger({ pollMs: 50, quietMs: 200 })],
  driver: {
    name: "example",
    recovers: true,
    async run({ prompt }) {
      prompts.push(prompt);
      return { reply: "A build has failed." };
    },
  },
});
await relay.start();

await eventSources(relay).add({ name: "builds", socket, prompt: "Tell me if a build fails." });
appendFileSync(file, "Build 41 failed\nBuild 42 failed\nwithdraw 2\n");
await telegram.waitFor(({ text }) => text === "A build has failed.");
console.log(prompts[0]);
// Build 40 came before the subscription, and build 41 was withdrawn.
assert.deepEqual(prompts[0].match(/Build \d+/g), ["Build 42"]);

await relay.close();
await db.destroy();
await telegram.close();
source.kill();
await once(source, "exit");
rmSync(folder, { recursive: true });
