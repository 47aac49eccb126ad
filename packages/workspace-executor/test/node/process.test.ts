import { spawnSync } from "node:child_process";
import { createNodeExecutor } from "@typecall/workspace-executor";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeMessage, MessageReader } from "../../src/node/wire.js";
import { hasBubblewrap, PATIENT, setUp, uniqueSleep } from "../setup.js";
import { setUpNode } from "./jobs.js";

const FS = 'const fs = require("node:fs");';

for (const isolation of ["none", "bubblewrap"]) {
  describe.skipIf(isolation === "bubblewrap" && !hasBubblewrap())(`on ${isolation}`, () => {
    test("what the script and its children print becomes logs, and stdin is empty", async () => {
      const { run } = await setUpNode({}, { isolation });
      const { logs, value } =
        await run(`${FS} console.log("a"); process.stdout.write("b"); process.stderr.write("c\\n");
        console.log("d"); require("child_process").execSync("echo e; printf f >&2", { stdio: "inherit" });
        return fs.readFileSync(0, "utf8")`);
      expect(logs.filter((line) => line < "e")).toEqual(["a", "bc", "d"]);
      expect([logs.filter((line) => line >= "e"), value]).toEqual([["e", "f"], ""]);
    });

    test.each([
      ["process.exit(3)", /exited with code 3/],
      ["process.kill(process.pid, 'SIGKILL')", /signal 9/],
      ["process.abort()", /signal 6/],
    ])("survives %s with the logs so far", async (script, message) => {
      const { error, logs } = await (await setUpNode({}, { isolation })).run(`console.log("a"); ${script}`);
      expect([error, logs[0]]).toEqual([{ code: "crashed", message: expect.stringMatching(message) }, "a"]);
    });

    test("stopping a run ends its descendants", async () => {
      const { start, executor } = await setUpNode({}, { isolation });
      const { sleep, count } = uniqueSleep();
      const { id, done } = start(`const { spawn } = require("child_process");
        spawn("sh", ["-c", "exec ${sleep}"], { detached: true }); for (;;);`);
      await expect.poll(count, PATIENT).toBe(1);
      expect(executor.instances()).toMatchObject([{ state: "running", run: id }]);
      expect(await executor.stop(id)).toBe(true);
      expect((await done).error.code).toBe("stopped");
      await expect.poll(count, PATIENT).toBe(0);
      expect(await executor.stop(id)).toBe(false);
    });
  });
}

test.skipIf(!hasBubblewrap())(
  "a script writes only in the workspace, and reads nothing beside it",
  async () => {
    const { run, outside, text } = await setUpNode({}, { isolation: "bubblewrap" });
    const { value } = await run(`${FS} fs.writeFileSync("made.txt", "x");
    return [process.cwd(), fs.existsSync(${JSON.stringify(outside)}), Object.keys(process.env).sort()]`);
    expect(value).toEqual(["/workspace", false, ["HOME", "LANG", "PATH", "PWD", "TZ"]]);
    expect(text("made.txt")).toBe("x");
  },
);

test("process.exit(0) is a success, unless it cuts a call off", async () => {
  const { run } = await setUpNode();
  expect(await run("process.exit(0)")).toMatchObject({
    status: "ok",
    notes: [expect.stringContaining("no value")],
  });
  expect((await run("std.sleep(600000); process.exit(0)")).error.code).toBe("crashed");
});

test("a pipeline into stdout ends, and leaves it open", async () => {
  const { run } = await setUpNode({ "a.txt": "one\n" });
  const { status, logs } = await run(`${FS} for (const _ of [1, 2])
    await require("stream/promises").pipeline(fs.createReadStream("a.txt"), process.stdout)`);
  expect([status, logs]).toEqual(["ok", ["one", "one"]]);
});

describe("a process that misbehaves", () => {
  const send = (head, body = "") => `fs.writeSync(4, ${JSON.stringify(encodeMessage(head, body))});`;
  const call = { type: "request", request: { kind: "call", server: "a", name: "echo", raw: false } };

  test.each([
    ["text", 'fs.writeSync(4, "hello\\n\\n");'],
    ["an unknown frame", send({ type: "exec" })],
    ["arguments that are not JSON", send(call, "{")],
    ["a value that is not JSON", send({ type: "ok" }, "{")],
  ])("is ended for sending %s", async (_, script) => {
    const { error, requests } = await (await setUpNode()).run(`${FS} ${script} for (;;);`);
    expect([error.code, requests]).toEqual(["crashed", []]);
  });

  test("is ended for a frame without an end", async () => {
    const { run } = await setUpNode();
    const { error } = await run(
      `${FS} const part = Buffer.alloc(2 ** 20, 120); for (;;) fs.writeSync(4, part)`,
    );
    expect(error).toMatchObject({ code: "memory", message: expect.stringContaining("64 MB") });
  });

  test.each([send({ type: "log", text: "x".repeat(30) }), 'fs.writeSync(1, "€".repeat(5000));'])(
    "cannot pass the log limit",
    async (write) => {
      const { run } = await setUpNode();
      const { logs } = await run(`${FS} for (let i = 0; i < 50; i++) ${write}`, {
        limits: { maxLogChars: 100 },
      });
      expect(logs.join("")).toMatch(/^[x€]{100}\[log cut at 100 characters\]$/);
    },
  );
});

describe("a script's own I/O", () => {
  test("is waited for, in the thread pool too", async () => {
    const { run } = await setUpNode({ "a.txt": "one" });
    const { value } = await run(`const { promisify } = require("util");
      await require("timers/promises").setTimeout(150); await promisify(setTimeout)(1);
      const key = await promisify(require("crypto").pbkdf2)("a", "b", 200000, 8, "sha256");
      return [key.length, await require("fs/promises").readFile("a.txt", "utf8")]`);
    expect(value).toEqual([8, "one"]);
  });

  test("is finished though it was not awaited", async () => {
    const { run } = await setUpNode();
    const { value, requests } = await run(`const seen = [];
      require("child_process").exec("sleep 0.3; echo hi", (_, out) => { seen.push(out); tools.a.echo() }); return seen`);
    expect([value, requests.length]).toEqual([["hi\n"], 1]);
  });

  test("makes no request for a package's timers, and an open server does not hold the run", async () => {
    const { run } = await setUpNode();
    const { value, requests, notes } =
      await run(`const server = require("http").createServer((_, res) => res.end("up"));
      await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
      const url = "http://127.0.0.1:" + server.address().port;
      return (await fetch(url, { headers: { connection: "close" } })).text()`);
    expect([value, requests, notes]).toEqual(["up", [], []]);
  });

  test("is stalled once nothing is left of it", async () => {
    const { run } = await setUpNode();
    const { error } = await run('await new Promise(() => require("fs").readdir(".", () => {}))');
    expect(error.code).toBe("stalled");
  });
});

test("follows the job's seed, clock, locale and time zone", async () => {
  const { run } = await setUpNode();
  const script = `return [Date.now(), new Date(), Math.random(), crypto.randomUUID(), (await import("node:crypto")).randomUUID()]`;
  const first = await run(script);
  expect((await run(script, { world: { clock: first.clock } })).value).toEqual(first.value);
  expect(first.value[3]).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  const other = await run(`return [Math.random(), (1234.5).toLocaleString(), new Date(0).getHours()]`, {
    world: { seed: "cd".repeat(16), locale: "de-DE", timeZone: "Asia/Tokyo" },
  });
  expect(other.value).toEqual([expect.not.closeTo(first.value[2], 10), "1.234,5", 9]);
});

test("has the built-ins that Node 20 lacks", async () => {
  const { value } = await (await setUpNode()).run(`return [Object.groupBy([1, 2, 3], (n) => n % 2),
    new Set([1]).union(new Set([2])), new Map([[1, 2]]).values().map(String).toArray(), await Array.fromAsync([1])]`);
  expect(value).toEqual([{ 0: [2], 1: [1, 3] }, [1, 2], ["2"], [1]]);
});

describe("processes", () => {
  test("are bounded, and so is their queue", async () => {
    const { start, executor } = await setUpNode({}, { maxRunning: 1, maxQueued: 2 });
    const [first, second, third] = [start("console.log(1); for (;;);"), start("return 2"), start("return 3")];
    expect((await start("return 4").done).error.code).toBe("busy");
    await first.logged;
    expect(await executor.stop(second.id)).toBe(true);
    await executor.stop(executor.instances()[0]!.id);
    const ends = await Promise.all([first.done, second.done, third.done]);
    expect(ends.map(({ error, value }) => error?.code ?? value)).toEqual(["stopped", "stopped", 3]);
  });

  test("are started ahead, and the next script takes that one", async () => {
    const { start, run, executor } = await setUpNode({}, { warmMs: 600_000 });
    await run("return 1");
    const [warm] = executor.instances();
    expect(warm?.state).toBe("warm");
    start("await std.sleep(600000)");
    expect(executor.instances()).toMatchObject([{ id: warm?.id, state: "running" }]);
  });

  test("of idle sessions are bounded in number and time", async () => {
    const { run, executor } = await setUpNode({}, { maxIdleSessions: 1 });
    const a = await run("return 1", { session: { id: "a" } });
    const b = await run("return 1", { session: { id: "b" } });
    expect([executor.holds("a", a.snapshot), executor.holds("b", b.snapshot)]).toEqual([false, true]);
    expect(executor.holds("a", b.snapshot)).toBe(false);
    expect((await run("return 1", { session: { id: "a", snapshot: a.snapshot } })).error.code).toBe(
      "crashed",
    );

    const brief = await setUpNode({}, { sessionIdleMs: 50 });
    await brief.run("return 1", { session: { id: "a" } });
    await expect.poll(() => brief.executor.instances(), PATIENT).toEqual([]);
  });

  test("take nothing of a failed script's timers or ending into the session's next", async () => {
    const { run } = await setUpNode();
    const { snapshot, error } = await run(
      `setTimeout(() => console.log("stale"), 600000); queueMicrotask(() => { throw new Error("x") });
      await new Promise((wake) => { globalThis.wake = wake }); return "old"`,
      { session: { id: "a" } },
    );
    expect(error.code).toBe("script_error");
    const next = await run('wake(); await tools.a.echo(); return "new"', { session: { id: "a", snapshot } });
    expect([next.value, next.logs, next.notes]).toEqual(["new", [], []]);
  });

  test("never keep an idle host alive", async () => {
    const { settings } = await setUp();
    const program = `import { createNodeExecutor, openWorkspace } from "@typecall/workspace-executor";
      const executor = createNodeExecutor(await openWorkspace(${JSON.stringify(settings)}), { warmMs: 600000 });
      const job = { code: "(async () => 7)", context: { run: { id: "r" } }, tools: [], session: { id: "s" },
        limits: { cpuMs: 60000, memoryMb: 256, maxLogChars: 99, maxImages: 1 },
        world: { seed: "0".repeat(32), clock: [], locale: "en-US", timeZone: "UTC" } };
      console.log((await executor.start(job, {}).done).json, executor.instances().length);`;
    const { stdout, status } = spawnSync(process.execPath, ["--input-type=module", "-e", program], {
      cwd: import.meta.dirname,
      encoding: "utf8",
      env: { PATH: process.env.PATH, TMPDIR: settings.root },
      timeout: PATIENT.timeout,
    });
    expect([stdout, status]).toEqual(["7 2\n", 0]);
  });
});

test("refuses bad options", async () => {
  const { workspace } = await setUp();
  expect(() => createNodeExecutor(workspace, { maxRunning: 0 })).toThrow(/maxRunning is 0/);
  expect(() => createNodeExecutor(workspace, { cwd: ".." })).toThrow(/outside/);
});

test("messages arrive whole wherever their chunks end", () => {
  const message = fc.tuple(fc.string({ unit: "binary" }), fc.string({ unit: "grapheme" }));
  fc.assert(
    fc.property(fc.array(message), fc.integer({ min: 1, max: 9 }), (messages, size) => {
      const bytes = Buffer.from(
        messages.map(([text, body]) => encodeMessage({ text }, JSON.stringify([body], null, 1))).join(""),
      );
      const got: unknown[] = [];
      const reader = new MessageReader((head, body) =>
        got.push([JSON.parse(head).text, JSON.parse(body)[0]]),
      );
      for (let at = 0; at < bytes.length; at += size) reader.push(bytes.subarray(at, at + size));
      expect(got).toEqual(messages);
    }),
    { seed: 6 },
  );
});
