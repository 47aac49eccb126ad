import { TypecallError } from "@typecall/core";
import type { ScriptRunner, Submission, Trigger, Turn } from "@typecall/relay";
import { describe, expect, test } from "vitest";
import { aborted, createWorld, eventually, outcome } from "./harness.js";

const holdOrEcho = async (turn: Turn) =>
  turn.prompt === "hold" ? aborted(turn) : { reply: `re: ${turn.prompt}` };

describe("turns", () => {
  test("messages that come apart within a burst make one turn", async () => {
    const { telegram, start, heard, turns } = await createWorld();
    await start(undefined, { limits: { burstMs: 600_000 } });
    for (const text of ["one", "two", "/etc/hosts is three"]) {
      telegram.say(text);
      await telegram.until(() => telegram.unconfirmed() === 0);
    }
    telegram.say("/new");
    await heard("re: ");
    expect(turns.map(({ prompt }) => prompt)).toEqual(["one\n\ntwo\n\n/etc/hosts is three"]);
  });

  test("a session lasts across turns and restarts, until /new", async () => {
    const { telegram, start, heard } = await createWorld();
    const count = async ({ session = 0, saveSession, prompt }: Turn) => {
      await saveSession(Number(session) + 1);
      return { reply: `${prompt} after ${Number(session)}` };
    };
    const relay = await start(count);
    telegram.say("a");
    await heard("a after 0");
    await relay.close();
    await start(count);
    telegram.say("b");
    telegram.say("/new@fake_bot c");
    await heard("b after 1");
    await heard("c after 0");
    telegram.say("d");
    expect((await heard("d after")).text).toBe("d after 1");
  });

  test("/status and /stop act during a turn, while another topic goes on", async () => {
    const { telegram, start, heard, turns, texts } = await createWorld();
    await start(holdOrEcho);
    telegram.say("hold");
    await eventually(() => expect(turns).toHaveLength(1));
    telegram.say("dropped");
    telegram.say("aside", { topic: 9 });
    expect((await heard("re: aside")).topic).toBe(9);
    telegram.say("/status");
    await heard("1 running, 1 waiting");
    telegram.say("/stop");
    telegram.say("after");
    await heard("re: after");
    expect(turns.map(({ prompt }) => prompt)).toEqual(["hold", "aside", "after"]);
    expect(turns[0]?.signal.reason).toMatchObject({ code: "cancelled" });
    expect(texts().slice(2)).toEqual(["Stopped. Dropped 1 job that had not started.", "re: after"]);
  });

  test("a turn that runs out of time is reported", async () => {
    const { telegram, start, heard } = await createWorld();
    await start(holdOrEcho, { limits: { jobTimeoutMs: 100 } });
    telegram.say("hold");
    expect((await heard("stopped")).text).toContain("time limit of 100 ms");
  });

  test("only a TypecallError's words reach the chat, and a turn may end in silence", async () => {
    const { telegram, start, heard, texts, turns, logs } = await createWorld();
    await start(async ({ prompt }) => {
      if (prompt === "quiet") return { reply: " \n" };
      throw prompt === "known" ? new TypecallError("no_key", "Set *MODEL_KEY*.") : new Error("raw output");
    });
    for (const [index, text] of ["quiet", "known", "other"].entries()) {
      telegram.say(text);
      await eventually(() => expect(turns).toHaveLength(index + 1));
    }
    await heard("log");
    expect(texts()).toEqual([
      "This turn failed. Set *MODEL_KEY*.",
      "This turn failed. The relay's log has the cause.",
    ]);
    expect(logs.join()).toContain("raw output");
  });

  test("a cut-off turn is not given to a different driver", async () => {
    const { telegram, start, heard, turns } = await createWorld();
    const relay = await start(holdOrEcho);
    telegram.say("hold");
    await eventually(() => expect(turns).toHaveLength(1));
    await relay.close();
    await start(undefined, {
      driver: { name: "other", recovers: true, run: async () => ({ reply: "ran" }) },
    });
    expect((await heard("")).text).toContain("was cut off");
  });

  test("a full conversation refuses more, and says so", async () => {
    const { telegram, start, heard, turns } = await createWorld();
    await start(holdOrEcho, { limits: { maxWaitingJobs: 1 } });
    telegram.say("hold");
    await eventually(() => expect(turns).toHaveLength(1));
    telegram.say("more");
    expect((await heard("did not take")).text).toContain("/stop");
  });

  test("of two relays on one store only one polls, until it closes", async () => {
    const { telegram, start, heard, texts, logs } = await createWorld();
    const first = await start();
    telegram.say("a");
    await heard("re: a");
    await start();
    await eventually(() => expect(logs).toEqual([expect.stringContaining("stands by")]));
    await first.close();
    telegram.say("b");
    await heard("re: b");
    expect(texts()).toEqual(["re: a", "re: b"]);
    expect(logs.slice(1)).toEqual([expect.stringContaining("has taken over")]);
  });

  test("bad options are refused with their cause", async () => {
    const { start, folder } = await createWorld();
    await expect(start(undefined, { limits: { concurrency: 0 } })).rejects.toThrow(/concurrency must be/);
    await expect(start(undefined, { limits: { burstMS: 1 } as object })).rejects.toThrow(/mean burstMs/);
    await expect(start(undefined, { workspace: `${folder}/none` })).rejects.toThrow(/not a folder/);
  });
});

describe("actions", () => {
  test("each key acts once, within the limit, and not after the job", async () => {
    const { telegram, start, heard, texts, turns } = await createWorld();
    await start(
      async ({ actions }) => {
        await Promise.all([actions.message("a", "once"), actions.message("a", "once")]);
        const refused = [actions.react("b", "✅"), actions.message("b", " "), actions.speak("b", "hi")];
        const codes = await Promise.all(refused.map(outcome));
        await actions.react("b", "❤️");
        return { reply: [...codes, await outcome(actions.message("c", "third"))].join() };
      },
      { limits: { maxActions: 2 } },
    );
    const id = telegram.say("go");
    await heard(",");
    expect(texts()).toEqual(["once", "unknown_reaction,empty_message,no_speech,too_many_actions"]);
    expect(telegram.reactions.get(id)).toBe("❤");
    await expect(turns[0]?.actions.message("late", "late")).rejects.toMatchObject({ code: "job_over" });
  });
});

describe("approvals", () => {
  const call = { tool: "shop.add_tag", arguments: { tag: "```\n<b>\u202ex" }, run: "r1" };
  const asking = async ({ actions }: Turn) => ({ reply: `got ${await actions.askApproval("k", call)}` });

  test("show the real arguments, and take only the owner's first press", async () => {
    const { telegram, start, heard, question, calls } = await createWorld();
    await start(asking);
    telegram.say("go");
    const asked = await question();
    expect(asked.text).toContain("shop.add_tag");
    expect(asked.entities.at(-1)).toEqual({ tag: "pre", text: '{\n  "tag": "```\\n<b>\\u202ex"\n}' });
    telegram.say("yes");
    await heard("press a button");
    telegram.press(asked, "Approve", 99);
    telegram.press(asked, "Deny");
    telegram.press(asked, "Approve");
    expect((await heard("got")).text).toBe("got deny");
    expect(asked.buttons).toEqual(["Denied"]);
    await telegram.until(() => calls("answerCallbackQuery").length === 2);
  });

  test("approving a tool covers that tool in that run, and no other", async () => {
    const { telegram, start, heard } = await createWorld();
    await start(async ({ actions }) => {
      const answers = await Promise.all([actions.askApproval("1", call), actions.askApproval("2", call)]);
      answers.push(await actions.askApproval("3", { ...call, arguments: 3 }));
      answers.push(await actions.askApproval("4", { ...call, run: "r2" }));
      answers.push(await actions.askApproval("4", { ...call, run: "r2", arguments: "other" }));
      answers.push(await actions.askApproval("5", { ...call, tool: "shop.delete" }));
      return { reply: `got ${answers.join()}` };
    });
    telegram.say("go");
    for (const [index, label] of [
      [1, "Approve this tool for the run"],
      [2, "Approve"],
      [3, "Deny"],
      [4, "Deny"],
    ] as const)
      telegram.press(await telegram.until(() => telegram.messages[index]), label);
    expect((await heard("got")).text).toBe("got approve-tool,approve-tool,approve-tool,approve,deny,deny");
  });

  test("long arguments come whole as a file, and a lost question is asked again", async () => {
    const { telegram, start, question } = await createWorld();
    const long = { body: "x".repeat(5000), to: "last" };
    telegram.fail("sendMessage", "drop");
    await start(async ({ actions }) => ({
      reply: await actions.askApproval("k", { ...call, arguments: long }),
    }));
    telegram.say("go");
    await question();
    expect(JSON.parse(Buffer.from(telegram.messages[0]?.file?.bytes ?? []).toString())).toEqual(long);
  });

  test("an unanswered question is denied", async () => {
    const { telegram, start, heard } = await createWorld();
    await start(asking, { limits: { approvalTimeoutMs: 100 } });
    telegram.say("go");
    expect((await heard("got")).text).toBe("got deny");
  });

  test("/stop closes a question, so that a late press does nothing", async () => {
    const { telegram, start, heard, question, calls } = await createWorld();
    await start(asking);
    telegram.say("go");
    const asked = await question();
    telegram.say("/stop");
    await heard("Stopped");
    telegram.press(asked, "Approve");
    const { params } = await telegram.until(() => calls("answerCallbackQuery")[0]);
    expect(params.text).toBe("That question is closed: No longer needed.");
  });
});

describe("triggers", () => {
  const turn = (id: string): Submission => ({ id, origin: "event", work: { kind: "turn", prompt: id } });
  const idle: Trigger = { name: "feed", run: async () => {} };

  test("a job runs once per id, as its trigger rewrites it, unless withdrawn", async () => {
    const { telegram, start, heard, texts, turns } = await createWorld();
    const trigger: Trigger = {
      name: "feed",
      async run(host) {
        await host.commit({ jobs: [turn("a"), turn("withdrawn"), turn("a")], state: { cursor: 2 } });
        await host.commit({ jobs: [turn("a"), { ...turn("b"), conversation: "own", data: "!" }] });
      },
      beforeRun: async ({ id, data }) =>
        id === "withdrawn" ? undefined : { kind: "turn", prompt: `${id}${JSON.stringify(data) ?? ""}` },
      status: async (host) => [`cursor ${Number(await host.get("cursor"))}`],
    };
    await start(undefined, { triggers: [trigger], limits: { concurrency: 1 } });
    await heard("re: b");
    expect(texts()).toEqual(["re: a", 're: b"!"']);
    expect(turns).toMatchObject([
      { origin: "event", conversation: "telegram:4242" },
      { conversation: "feed:own" },
    ]);
    telegram.say("/status");
    await heard("cursor 2");
  });

  test("a commit is all or nothing", async () => {
    const { start } = await createWorld();
    const relay = await start(holdOrEcho, { triggers: [idle], limits: { maxWaitingJobs: 1 } });
    const host = relay.triggerHost("feed");
    expect(await host.commit({ expect: { a_1: undefined }, state: { a_1: 1, ab: 2, A_2: 3 } })).toBe(true);
    expect(await host.commit({ expect: { a_1: undefined }, state: { a_1: 9 } })).toBe(false);
    const tooMany = host.commit({ state: { a_1: undefined }, jobs: [turn("hold"), turn("b")] });
    await expect(tooMany).rejects.toMatchObject({ code: "queue_full" });
    expect(await host.list("a_")).toEqual([{ key: "a_1", value: 1 }]);
    expect(await relay.triggerHost("other").list("")).toEqual([]);
  });

  test("nothing is submitted before there is an owner", async () => {
    const { start } = await createWorld();
    const host = (await start(undefined, { telegram: { owner: undefined } })).triggerHost("feed");
    await expect(host.commit({ jobs: [turn("a")] })).rejects.toMatchObject({ code: "no_owner" });
  });

  test("a saved script runs with no model, and is continued even when the driver cannot be", async () => {
    const { start, heard, texts, turns } = await createWorld();
    const runScript: ScriptRunner = async (job) => {
      await job.saveCheckpoint("run-1");
      await job.actions.message("k", "begun");
      return job.recovery ? { reply: JSON.stringify([job.script, job.input, job.checkpoint]) } : aborted(job);
    };
    const options = { runScript, recovers: false, triggers: [idle] };
    const relay = await start(undefined, options);
    const work = { kind: "script", script: "report", input: { day: 1 } } as const;
    await relay.triggerHost("feed").commit({ jobs: [{ id: "1", origin: "schedule", work }] });
    await heard("begun");
    await relay.close();
    await start(undefined, options);
    await heard("report");
    expect(texts()).toEqual(["begun", '["report",{"day":1},"run-1"]']);
    expect(turns).toEqual([]);
  });
});
