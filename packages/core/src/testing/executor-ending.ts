import { describe, expect, test } from "vitest";
import { type Drive, valueAnswer } from "./executor-driver.js";

/** When a run ends, and with which error. */
export function describeEnding(run: Drive): void {
  describe("ending", () => {
    test.each([
      "await tools.a.get(); await tools.a.put({ id })",
      "await std.sleep(50); await tools.a.put({ id })",
      "await new Promise((wake) => setTimeout(wake, 20)); await std.sleep(20); tools.a.put({ id })",
      "await Promise.race([tools.a.get(), std.sleep(4000)]); await std.sleep(5); tools.a.put({ id })",
    ])("finishes floating work: %s", async (body) => {
      const { value, requests, notes } = await run(
        `[1, 2, 3].forEach(async (id) => { ${body} }); return "ok"`,
      );
      expect(value).toBe("ok");
      expect(requests.filter((request) => request.kind === "call" && request.name === "put")).toHaveLength(3);
      expect(notes).toEqual([]);
    });

    test.each([
      "std.sleep(1000)",
      "new Promise((_, reject) => setTimeout(() => reject(new Error('slow')), 1000))",
      "std.sleep(1000).then(() => { throw new Error('slow') })",
    ])("does not wait for %s once it has lost a race, but for other timers", async (loser) => {
      const { value, requests } = await run(
        `setTimeout(() => tools.a.put(), 30); return await Promise.race([tools.a.get({ n: 1 }), ${loser}])`,
        // Were the loser waited for, the run would never end.
        {
          answer: (request) =>
            "delayMs" in request && request.delayMs === 1000 ? new Promise(() => {}) : undefined,
        },
      );
      expect(value).toEqual({ n: 1 });
      expect(requests.at(-1)).toMatchObject({ name: "put" });
    });

    test.each(["setInterval(() => tools.a.get(), 1)", "setTimeout(() => tools.a.put(), 60000)"])(
      "drops %s with a note",
      async (timer) => {
        const { value, notes } = await run(`${timer}; await std.sleep(5); return 1`);
        expect(value).toBe(1);
        expect(notes).toHaveLength(1);
      },
    );

    test("ends a floating loop of timers", async () => {
      const { value, notes } = await run("(function tick() { setTimeout(tick, 500) })(); return 1", {
        answer: () => valueAnswer(null),
      });
      expect(value).toBe(1);
      expect(notes).toHaveLength(1);
    });

    test("runs and clears timers", async () => {
      const { value } = await run(`const seen = [];
        clearTimeout(setTimeout(() => seen.push("cleared"), 1));
        queueMicrotask(() => seen.push("microtask"));
        await new Promise((done) => {
          const id = setInterval((word) => { if (seen.push(word) === 3) { clearInterval(id); done() } }, 1, "tick");
        });
        return seen`);
      expect(value).toEqual(["microtask", "tick", "tick"]);
    });

    test("accepts a rejection that is handled later", async () => {
      const { value } = await run(
        "const p = tools.a.fail(); await std.sleep(10); return p.catch((e) => e.message)",
      );
      expect(value).toBe("quota");
    });

    test.each([
      ["await tools.a.fail()", { code: "tool_error", message: "quota", request: 1, line: 2 }],
      ['tools.a.fail();\nreturn "ok"', { code: "tool_error", request: 1, line: 2 }],
      ["const p = tools.a.fail();\nawait tools.a.get();\nawait p", { code: "tool_error", line: 2 }],
      ["Promise.race([tools.a.fail(), std.sleep(99)])", { code: "tool_error", line: 2 }],
      ["return [tools.a.fail()]", { code: "tool_error", line: 2 }],
      [
        "function f() {\nthrow new TypeError('no') }\nf()",
        { code: "script_error", message: "TypeError: no", line: 3 },
      ],
      [
        "class A extends Error { constructor() { super('x') } }\nclass B extends A {}\nthrow new B()",
        { code: "script_error", line: 4 },
      ],
      ["throw 'plain'", { code: "script_error", message: "plain" }],
      ["Promise.reject(new Error('x'))", { code: "script_error", line: 2 }],
      [
        "setTimeout(() => {\nthrow new Error('x') });\nawait std.sleep(60000)",
        { code: "script_error", line: 3 },
      ],
      ["queueMicrotask(() => {\nthrow new Error('x') })", { code: "script_error", line: 3 }],
      ["await new Promise(async () => {\nthrow new Error('x') })", { code: "script_error", line: 3 }],
      ["await new Promise(() => {})", { code: "stalled" }],
      ["return [new Promise(() => {})]", { code: "stalled" }],
    ])("fails on %j", async (script, error) => {
      expect((await run(`1;\n${script}`)).completion).toMatchObject({ status: "failed", error });
    });
  });
}
