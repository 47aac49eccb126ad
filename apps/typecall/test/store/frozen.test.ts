import { expect, test } from "vitest";
import { FENCED, freezeAndTakeOver } from "./frozen.js";

test.skipIf(process.platform === "win32").each([
  ["read", "between calls", ["first a", "second a", "second b", "second c"]],
  ["write", "after a commit", ["first a", "second c"]],
])(
  "a process that is frozen before a %s, %s, makes no call when it wakes",
  async (tool, point, beforeWaking) => {
    const outcome = await freezeAndTakeOver({ tool, point });

    expect(outcome).toMatchObject(FENCED);
    expect(outcome.beforeWaking).toEqual(beforeWaking);
  },
);
