import { rmSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { expect, test } from "vitest";
import { cli, connect, createProject, ERAS, eventually, startHttp } from "./setup.js";

const LIST = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });

function post(url: string, headers: Record<string, string>, body = LIST) {
  const usual = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", agent: false, headers: { ...usual, ...headers } }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on("error", reject)
      .end(body);
  });
}

test("only a local request with the token, and of a bounded size, gets in", async () => {
  const project = createProject();
  const { url, token, source, stderr } = await startHttp(project);
  const authorization = `Bearer ${token}`;

  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect(statSync(source).mode & 0o777).toBe(0o600);
  expect(await post(url, { authorization })).toBe(200);
  expect(await post(url, { authorization, origin: "http://localhost:5173" })).toBe(200);
  for (const wrong of ["", "Bearer ", token, authorization.slice(0, -1), `${authorization}x`])
    expect(await post(url, { authorization: wrong })).toBe(401);
  expect(await post(url, { authorization, host: "gateway.example" })).toBe(403);
  expect(await post(url, { authorization, origin: "https://page.example" })).toBe(403);
  expect(await post(url, { authorization, origin: "null" })).toBe(403);
  expect(await post(`${url}x`, { authorization })).toBe(404);
  expect(await post(url, { authorization }, "{")).toBe(400);
  expect(await post(url, { authorization, "content-length": String(5 * 1024 * 1024) })).toBe(413);
  expect(stderr()).not.toContain(token);

  const taken = await cli(project, "serve", "--http", new URL(url).port);
  expect(taken.code).not.toBe(0);
  expect(taken.stderr).toContain("--http 0");
});

test("a name from allowedHosts gets in, and probes need neither it nor a token", async () => {
  const project = createProject(() => ({ gateway: { host: "localhost", allowedHosts: ["MCP.example"] } }));
  const { url, token } = await startHttp(project);
  const authorization = `Bearer ${token}`;
  expect(url).toMatch(/^http:\/\/localhost:/);
  expect(await post(url, { authorization, host: "mcp.example:443", origin: "https://mcp.example" })).toBe(
    200,
  );
  expect(await post(url, { host: "mcp.example" })).toBe(401);
  expect(await post(url, { authorization, host: "other.mcp.example" })).toBe(403);
  expect(await post(url.replace("/mcp", "/readyz"), { host: "probe.example" })).toBe(200);
});

test("a session that others have pushed out finishes its request, and is taken up again", async () => {
  const project = createProject();
  const http = await startHttp(project);
  const { execute } = await connect(project, { http, elicit: () => ({ action: "accept" }) });
  const held = execute('await tools.depot.hold({ file: "go" }); await tools.depot.scrap({ item: "a" })');
  await eventually(() => expect(project.log()).toEqual(["hold"]));
  for (let count = 0; count < 256; count++) {
    const headers = {
      authorization: `Bearer ${http.token}`,
      "mcp-session-id": `v1.${crypto.randomUUID()}..`,
    };
    expect(await post(http.url, headers)).toBe(200);
  }
  project.touch("go");
  expect((await held).result.value).toBe("scrapped");
});

test("a gateway says at its start why its store cannot be used, once, and turns ready when it can", async () => {
  const project = createProject(() => ({ store: "store.db" }));
  writeFileSync(project.path("store.db"), "not a database ".repeat(100));
  const { url, stderr } = await startHttp(project);
  const readiness = async () => (await fetch(new URL("/readyz", url))).status;

  await eventually(() => expect(stderr()).toMatch(/not ready\. The store .* is damaged/));
  expect(await readiness()).toBe(503);
  rmSync(project.path("store.db"));
  await eventually(async () => expect(await readiness()).toBe(200));
  expect(stderr().match(/not ready/g)).toHaveLength(1);
});

test("the token can come from the environment", async () => {
  const { url, source } = await startHttp(createProject(), ["--http", "0"], { TYPECALL_TOKEN: "chosen" });
  expect(source).toBe("$TYPECALL_TOKEN");
  expect(await post(url, { authorization: "Bearer chosen" })).toBe(200);
});

test.each(ERAS)("a %s client approves, cancels, hears of changes and outlives a restart", async (era) => {
  const project = createProject();
  await cli(project, "catalog");
  const http = await startHttp(project);
  const { client, execute } = await connect(project, { era, http, elicit: () => ({ action: "accept" }) });
  const other = await connect(project, { era, http, name: "other" });
  expect(client.getInstructions()).toContain("tools.depot.put");

  expect(
    (await execute('await tools.depot.put({ item: "a" }); await tools.depot.scrap({ item: "a" })')).text,
  ).toBe("scrapped");

  const controller = new AbortController();
  const held = execute('await tools.depot.hold({ file: "never" })', {
    signal: controller.signal,
    onprogress: ({ message }) => message.includes("holding") && controller.abort(),
  });
  await expect(held).rejects.toThrow();
  await eventually(() => expect(project.log()).toEqual(["put a", "scrap a", "hold", "cancelled"]));

  await execute("await tools.depot.grow({})");
  await execute('await tools.depot.weigh({ item: "a" })');
  expect((await other.execute("1")).text).toContain("tools.depot.weigh");
  expect([(await other.execute("1")).text, (await execute("1")).text]).toEqual(["1", "1"]);

  await http.stop();
  await startHttp(project, ["--http", new URL(http.url).port]);
  expect((await execute("2")).text).toBe("2");
});
