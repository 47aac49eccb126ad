import { describe, expect, test, vi } from "vitest";
import { setUpNode } from "./jobs.js";

// As on macOS, or with a container in a virtual machine.
vi.mock("../../src/node/meter.js", () => ({ findProcess: () => undefined, usageOf: () => undefined }));
vi.mock("@typecall/workspace-executor", () => import("../../src/index.js"));

describe("a process that the host cannot see", () => {
  test.each([
    ["for (;;);", { cpuMs: 300 }, "timeout"],
    [
      "const kept = Buffer.alloc(400 * 2 ** 20, 1); await std.sleep(60000); kept.length",
      { memoryMb: 32 },
      "memory",
    ],
    ["await new Promise(() => {})", {}, "stalled"],
  ])("watches itself: %s", async (script, limits, code) => {
    const { error, logs } = await (await setUpNode()).run(`console.log("a"); ${script}`, { limits });
    expect([error.code, logs]).toEqual([code, ["a"]]);
  });
});
