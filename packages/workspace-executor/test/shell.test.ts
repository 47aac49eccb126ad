import fc from "fast-check";
import { expect, test } from "vitest";
import { BoundedOutput } from "../src/shell/bounded-output.js";
import { setUp } from "./setup.js";

test("gives a bounded head and tail of 200 MB, with no broken character", async () => {
  let streamedChars = 0;
  const onEvent = ({ text = "" }) => void (streamedChars += text.length);
  const { sh } = await setUp({ block: "€".repeat(1e6) }, { onEvent });
  const { stdout, truncated } = await sh(`cat ${"block ".repeat(67)}`);

  expect(stdout.replaceAll(/€+/g, "€")).toMatch(/^€\n\[\d+ bytes left out\]\n€$/);
  expect(Buffer.byteLength(stdout)).toBeLessThan(1.1e6);
  expect([truncated, streamedChars]).toEqual([true, 67e6]);
});

test("keeps a true head and tail however the bytes arrive", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom("a", "é", "€", "😀"), size: "medium" }),
      fc.integer({ min: 1, max: 9 }),
      fc.integer({ min: 8, max: 60 }),
      (text, step, maxBytes) => {
        const bytes = Buffer.from(text);
        const output = new BoundedOutput(maxBytes);
        for (let at = 0; at < bytes.length; at += step) output.add(bytes.subarray(at, at + step));
        const [head, leftOut = "0", tail = ""] = output.text().split(/\n\[(\d+) bytes left out\]\n/);

        expect(text.startsWith(head) && text.endsWith(tail)).toBe(true);
        expect(Buffer.byteLength(head + tail)).toBe(bytes.length - Number(leftOut));
        expect(Buffer.byteLength(head + tail)).toBeLessThanOrEqual(maxBytes);
      },
    ),
    { seed: 1 },
  );
});

test("appends the kill note after what was written", async () => {
  const { sh } = await setUp();
  let result;
  for (let timeoutMs = 200; result?.stdout !== "data"; timeoutMs *= 2)
    result = await sh("printf partial >&2; printf data; sleep 300", { timeoutMs });

  expect(result.stderr).toMatch(/^partial\n\[typecall\] Killed after \d+ ms, its timeoutMs\.\n$/);
});

test("takes unread input, a huge timeout and a throwing observer in its stride", async () => {
  const { workspace } = await setUp();
  const onEvent = () => {
    throw new Error("observer");
  };

  expect(
    await workspace.exec({ command: "echo ok", stdin: "x".repeat(5e6), timeoutMs: 1e12 }, { onEvent }),
  ).toMatchObject({ success: true, stdout: "ok\n" });
});

test.each([
  [{ cwd: ".." }, "outside_workspace"],
  [{ cwd: "absent" }, "not_found"],
  [{ env: { "A=B": "" } }, "invalid_argument"],
  [{ command: "a\0b" }, "invalid_argument"],
  [{ timeoutMs: 0 }, "invalid_argument"],
])("refuses %j", async (input, code) => {
  await expect((await setUp()).sh("true", input)).rejects.toMatchObject({ code });
});
