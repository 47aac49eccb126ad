import { createCompiler } from "@typecall/compiler";
import { defineTool } from "@typecall/core";
import { afterAll, describe, expect, test } from "vitest";
import { borrow, deferred, executor, open } from "./setup.js";

const compiler = createCompiler();
afterAll(() => compiler.close());

/** A runtime whose check waits until the script has gone as far as it can. `done` has each job's end. */
function openAhead(options = {}) {
  const [hasStopped, done] = [deferred(), [] as Promise<any>[]];
  const start = (job, listener) => {
    const idle = (answers) => hasStopped.resolve(listener.idle(answers));
    const execution = executor.start(job, { ...listener, idle });
    done.push(execution.done);
    void execution.done.then(hasStopped.resolve);
    return execution;
  };
  const prepare = async (source) => {
    const script = await compiler.prepare(source);
    return { ...script, check: (scope) => hasStopped.then(() => script.check(scope)) };
  };
  const parts = { executor: borrow(executor, { start }), compiler: borrow(compiler, { prepare }) };
  return { ...open({ ...parts, ...options }), done };
}

test("a script that ran ahead of its rejection leaves nothing, and is stopped", async () => {
  const { runtime, shop, journal, done } = openAhead();
  const events: unknown[] = [];
  const script = `console.log("early"); display({ a: 1 }); context.state.replace(Date.now());
    await Promise.all([tools.shop.put({ id: 1 }), tools.shop.get({ id: 1 })]);
    await tools.shop.put({ idd: 2 });`;
  const { run, ...result } = await runtime.run(script, { onEvent: (event) => events.push(event) });
  expect(result).toEqual({ status: "rejected", diagnostics: expect.any(Array), logs: [], calls: [] });
  expect([shop.writes, shop.reads, events, await journal.entries(run)]).toEqual([[], [], [], []]);
  expect(await Promise.all(done)).toMatchObject([{ error: { code: "stopped" } }]);
});

test.for([
  ["waited for a call", "await tools.shop.put({ id: 1 })", [1]],
  ["had ended", "", []],
])("a script that %s before its verdict runs once, and loses no report", async ([, call, writes]) => {
  const { runtime, shop, journal, done } = openAhead();
  const result = await runtime.run(
    `console.log("early"); const now = Date.now(); ${String(call)}; return now`,
  );
  expect([result.logs, shop.writes, done.length]).toEqual([["early"], writes, 1]);
  expect((await journal.entries(result.run)).slice(0, 3)).toMatchObject([
    { type: "start" },
    { type: "log" },
    { type: "clock", readings: [[result.value, 1]] },
  ]);
});

test("a script starts again if its check has refreshed the tools", async () => {
  const tool = (name) => defineTool({ server: "late", name, handler: () => null });
  const [stale, fresh] = [[tool("old")], [tool("added")]];
  const source = {
    servers: () => ["late"],
    list: async (_server, { refresh }) => (refresh ? fresh : stale),
    call: async () => ({ value: 7 }),
    close: async () => {},
  };
  const { runtime, done } = openAhead({ sources: [source] });
  const result = await runtime.run('console.log("once"); return await tools.late.added()');
  expect([result.value, result.logs, done.length]).toEqual([7, ["once"], 2]);
});

test.for([
  ["in a session", {}, { session: "s" }],
  ["on an executor with I/O of its own", { replays: false }, {}],
])("a rejected script is never started %s", async ([, traits, options]: any) => {
  let starts = 0;
  const start = (job, listener) => ++starts && executor.start(job, listener);
  const { runtime } = open({ executor: borrow(executor, { ...traits, start }) });
  expect((await runtime.run("await tools.shop.put({ idd: 1 })", options)).status).toBe("rejected");
  expect(starts).toBe(0);
});

describe("a guess at a script that has not been read yet", () => {
  /** A runtime that has seen the shop's list, and the code of each job that it starts from then on. */
  async function openWarm(options = {}) {
    const started: string[] = [];
    const start = (job, listener) => started.push(job.code) && executor.start(job, listener);
    const opened = open({ executor: borrow(executor, { start }), ...options });
    await opened.runtime.run("await tools.shop.get({ id: 0 })");
    started.length = 0;
    return { ...opened, started };
  }

  test.for([
    ["right", "await tools.shop.put({ id: 1 });\nreturn 7", 1],
    ["wrong about the code", "await tools.shop.put({ id: <number>1 });\nreturn 7", 2],
    ["wrong about the tools", "const { shop } = tools; await shop.put({ id: 1 });\nreturn 7", 2],
  ])("makes each call once when it is %s", async ([, script, starts]: any) => {
    const { runtime, shop, started } = await openWarm();
    expect([(await runtime.run(script)).value, shop.writes, started.length]).toEqual([7, [1], starts]);
  });

  test.for([
    ["a wrong argument", "await tools.shop.put({ id: 1 }); await tools.shop.put({ idd: 2 });\nreturn 1"],
    [
      "a syntax error that the wrapper would hide",
      "await tools.shop.put({ id: 1 });\nreturn 1 })(); (() => {",
    ],
  ])("makes no call for %s", async ([, script]: any) => {
    const { runtime, shop, started } = await openWarm();
    expect([(await runtime.run(script)).status, shop.writes, started.length]).toEqual(["rejected", [], 1]);
  });

  test("does not let a script pass on a list that has changed since", async () => {
    const listOf = (key) => [
      defineTool({ server: "live", name: "put", inputSchema: { properties: { [key]: {} } }, handler() {} }),
    ];
    let list = listOf("a");
    const source = {
      servers: () => ["live"],
      list: async () => list,
      call: async () => ({ value: 1 }),
      close() {},
    };
    const { runtime } = open({ sources: [source] });
    const statusOf = async () => (await runtime.run("return await tools.live.put({ a: 1 })")).status;
    expect([await statusOf(), await statusOf()]).toEqual(["ok", "ok"]);
    list = listOf("b");
    expect(await statusOf()).toBe("rejected");
  });
});
