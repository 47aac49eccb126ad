import { expect, test, vi } from "vitest";
import { inProcess } from "../cli/in-process.js";
import { PATIENTLY, SHOP_CONFIG, scratch } from "../cli/scratch.js";

test("ui prints its URL alone on stdout, starts no server, and ends when told to", async () => {
  const { env, cwd, lines } = scratch({ "typecall.json": SHOP_CONFIG });
  const [seen, controller] = [{ stdout: "", stderr: "" }, new AbortController()];
  const ending = inProcess(["ui"], env, cwd, { seen, controller });
  await vi.waitFor(
    () => expect(seen.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{43}\n$/),
    PATIENTLY,
  );
  const url = new URL(seen.stdout);
  expect((await fetch(url)).status).toBe(200);
  controller.abort();
  expect((await ending).stderr).not.toContain(url.hash.slice("#token=".length));
  await expect(fetch(url)).rejects.toThrow();
  expect(lines("starts")).toEqual([]);
});
