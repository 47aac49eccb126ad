import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createEventTrigger, createScheduleTrigger, eventSources } from "@typecall/relay/triggers";
import { expect, onTestFinished, test } from "vitest";
import { createWorld, eventually } from "../harness.js";
import { broken, createFeed, FAST, idsIn } from "./feed.js";

const FIXTURE = fileURLToPath(new URL("../fixtures/trigger-process.mjs", import.meta.url));

async function setUp() {
  const world = await createWorld();
  const { database, workspace, folder } = world;
  const { token, owner, apiRoot } = world.telegram;
  const notes = join(folder, "notes");
  writeFileSync(notes, "");
  return {
    ...world,
    /** Runs a relay until it kills itself. */
    dieAfter: async (dieAfter: string, more = {}) => {
      const settings = {
        telegram: { token, owner, apiRoot },
        database,
        workspace,
        notes,
        pace: FAST,
        dieAfter,
      };
      const args = [FIXTURE, JSON.stringify({ ...settings, ...more })];
      const child = spawn(process.execPath, args, { stdio: "inherit" });
      onTestFinished(() => void child.kill("SIGKILL"));
      expect((await once(child, "exit"))[1]).toBe("SIGKILL");
    },
    /** Of the turns in every process. */
    prompts: () => [
      ...readFileSync(notes, "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
      ...world.turns.map(({ prompt }) => prompt),
    ],
  };
}

test("killed after storing events, after making their job and after holding it, it runs them once", async () => {
  const { start, dieAfter, prompts } = await setUp();
  const feed = await createFeed();
  const first = await start();
  await first.close();
  await eventSources(first).add({ name: "news", socket: feed.socket });
  feed.emit("a", "b");

  await dieAfter("^trigger .*news a");
  // The source has forgotten them, so only the relay's copy is left.
  feed.events.fill({ id: "lost", data: null });
  await dieAfter("^cause ");
  const { withdrawn } = feed.answers;
  feed.answers.withdrawn = broken;
  await dieAfter("^trigger events:held");
  feed.answers.withdrawn = withdrawn;
  expect(prompts()).toEqual([]);

  await start(undefined, { triggers: [createEventTrigger(FAST)] });
  await eventually(() => expect(prompts()).not.toEqual([]));
  feed.emit("c");
  await eventually(() => expect(prompts().map(idsIn)).toEqual(["a b", "c"]));
}, 300_000);

test("killed as a time falls due, a schedule starts one job for it", async () => {
  const { start, dieAfter, prompts } = await setUp();
  const schedules = [{ name: "brief", cron: "0 9 * * *", timeZone: "UTC", prompt: "Brief me." }];
  let now = Date.parse("2027-01-04T08:00Z");
  const triggers = [createScheduleTrigger(schedules, { tickMs: 5, now: () => now })];
  const first = await start(undefined, { triggers });
  await eventually(async () => expect(await first.triggerHost("schedules").get("brief")).toBeDefined());
  await first.close();
  now = Date.parse("2027-01-04T09:00Z");
  await dieAfter("^cause ", { schedules, now });

  await start(undefined, { triggers });
  await eventually(() => expect(prompts()).not.toEqual([]));
  now = Date.parse("2027-01-05T09:00Z");
  const days = () => prompts().map((prompt) => /2027-(\S+)/.exec(prompt)[1]);
  await eventually(() => expect(days()).toEqual(["01-04", "01-05"]));
}, 300_000);
