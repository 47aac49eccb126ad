import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Starts the browser that `TYPECALL_BROWSER` names, or the first on the PATH. It can resolve no host's name. */
export function launchBrowser() {
  const onPath = NAMES.flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.TYPECALL_BROWSER || onPath.find((file) => existsSync(file));
  if (executablePath === undefined)
    throw new Error(
      "These tests need Chromium. Install it (on Debian: apt-get install chromium), or set TYPECALL_BROWSER to Chrome's path.",
    );
  const args = [
    "--disable-background-networking",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath, args });
}

/**
 * Opens `url` in a browser profile of its own. The test fails if the page throws, breaks its content security
 * policy, logs an error that `tolerated` does not match, or asks anything of another origin.
 */
export async function openPage(browser, url, { tolerated = /$^/, ...options }: Record<string, any> = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const complaints = [];
  const requests = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !tolerated.test(message.text())) complaints.push(message.text());
  });
  context.on("request", (request) => requests.push(new URL(request.url())));
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") console.error(`The page showed:\n${await page.innerText("body")}`);
    await context.close();
    expect(complaints).toEqual([]);
    expect(requests.filter(({ origin }) => origin !== new URL(url).origin)).toEqual([]);
  });
  await page.goto(url);
  return { page, requests };
}
