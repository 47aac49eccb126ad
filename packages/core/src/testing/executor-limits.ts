import { describe, expect, test } from "vitest";
import type { Drive } from "./executor-driver.js";

const BACKTRACKING = '/^(a+)+$/.test("a".repeat(60) + "b")';
const HUGE_JOIN = "for (;;) Array(2 ** 32 - 1).join('')";

/** Limits, and that a run which breaks one harms no other. */
export function describeLimits(run: Drive): void {
  describe("limits", () => {
    test.each([
      "for (;;);",
      "for (;;) try { for (;;); } catch {}",
      "for (;;) await null",
      "for (;;) { await tools.a.get(); for (let i = 0; i < 1e6; i++); }",
      BACKTRACKING,
      HUGE_JOIN,
    ])("ends %s at cpuMs, with the logs so far", async (script) => {
      const { completion, logs } = await run(`console.log("a"); ${script}`, { limits: { cpuMs: 300 } });
      expect(completion).toMatchObject({ status: "failed" });
      // An engine may refuse the join for its size instead.
      expect(JSON.stringify(completion)).toMatch(script === HUGE_JOIN ? /timeout|length/ : /"timeout"/);
      expect(logs).toEqual(["a"]);
    });

    test("does not count waiting as cpuMs", async () => {
      expect((await run("await std.sleep(1100); return 1", { limits: { cpuMs: 1000 } })).value).toBe(1);
    });

    test.each(["for (;;);", "await std.sleep(600000)", BACKTRACKING])(
      "stops %s on request",
      async (script) => {
        const { completion, logs } = await run(`console.log("a"); ${script}`, {
          onLog: (execution) => execution.stop(),
        });
        expect(completion).toMatchObject({ error: { code: "stopped" } });
        expect(logs).toEqual(["a"]);
      },
    );

    test.each([
      "for (let i = 0; i < 200; i++) kept.push(new Uint8Array(2 ** 20).fill(1))",
      "for (;;) kept.push({ text: 'row ' + kept.length })",
    ])("ends %s at memoryMb, and the next run works", async (script) => {
      const { completion } = await run(`const kept = []; ${script}; await std.sleep(500)`, {
        limits: { memoryMb: 32 },
      });
      expect(completion).toMatchObject({ error: { code: "memory" } });
      expect((await run("return 1")).value).toBe(1);
    });

    test("ends endless recursion, and allows deep recursion", async () => {
      const recurse = "const down = (n) => (n === 0 ? 0 : 1 + down(n - 1));";
      expect((await run(`${recurse} down(-1)`)).completion).toMatchObject({
        error: { code: "stack_overflow" },
      });
      expect((await run(`${recurse} return down(2000)`)).value).toBe(2000);
    });

    test("builds 250,000 rows after a call", async () => {
      const script = "await tools.a.get(); return Array.from({ length: 250000 }, (_, id) => ({ id })).length";
      expect((await run(script)).value).toBe(250_000);
    });

    test("shares nothing between runs", async () => {
      await run("globalThis.left = 1; Object.prototype.behind = 1");
      expect((await run("return [typeof left, typeof {}.behind]")).value).toEqual(["undefined", "undefined"]);
    });

    test("runs a job while another is in a busy loop", async () => {
      let other: Promise<unknown> | undefined;
      const { completion } = await run("console.log('busy'); for (;;);", {
        onLog(execution) {
          other = run("return await tools.a.get({ n: 1 })").then(({ value }) => {
            execution.stop();
            return value;
          });
        },
      });
      expect(completion).toMatchObject({ error: { code: "stopped" } });
      expect(await other).toEqual({ n: 1 });
    });
  });
}
