import { Client as ModernClient, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { createMcpPool, fromMcpClient } from "@typecall/catalog";
import { describeToolSource } from "@typecall/core/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { legacyProbe, modernProbe } from "../fixtures/http.mjs";
import { createProbe } from "../fixtures/probe.mjs";
import { failure, fixture, listen, shop } from "./setup.js";

const info = { name: "test", version: "1" };
const poolOf = (probe) => createMcpPool({ servers: { probe }, env: {} });

async function connected(client, transport) {
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

async function inMemory() {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createProbe()().connect(far);
  return near;
}

describe.each([
  ["a pool over stdio", () => poolOf({ command: process.execPath, args: [fixture("probe-stdio.mjs")] })],
  ["a pool over legacy HTTP", async () => poolOf({ url: (await listen(legacyProbe())).url })],
  ["a pool over modern HTTP", async () => poolOf({ url: (await listen(modernProbe())).url })],
  ["a v1 client", async () => fromMcpClient("probe", await connected(new Client(info), await inMemory()))],
  [
    "a v2 client in the modern revision",
    async () => {
      const transport = new StreamableHTTPClientTransport(new URL((await listen(modernProbe())).url));
      return fromMcpClient(
        "probe",
        await connected(new ModernClient(info, { versionNegotiation: { mode: "auto" } }), transport),
      );
    },
  ],
])("%s", (_, create) => {
  describeToolSource(create);
});

describe("an adapted client", () => {
  const options = { signal: new AbortController().signal, run: "r" };
  const call = (source, name, args = {}) => source.call({ server: "s", name }, args, options);

  test("keeps its own handlers and stays open", async () => {
    const client = await connected(new Client(info), new StdioClientTransport(shop()));
    let heard = 0;
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
      heard++;
    });
    const source = fromMcpClient("s", client, { exclude: ["crash"] });
    await call(source, "add_tool", { name: "late" });

    const names = (await source.list("s")).map((tool) => tool.name);
    expect([names.includes("late"), names.includes("crash"), heard]).toEqual([true, false, 1]);
    await source.close();
    expect((await client.listTools()).tools.length).toBeGreaterThan(0);
  });

  test.each([
    ["v1", Client, StdioClientTransport],
    ["v2", ModernClient, ModernStdio],
  ])("%s survives bad tools, and tells a refusal from a lost call", async (_, AnyClient, Stdio) => {
    const tools = [
      { name: "odd", inputSchema: {}, outputSchema: { type: "object" } },
      { name: "refuse" },
      { name: "crash" },
    ];
    const source = fromMcpClient(
      "s",
      await connected(new AnyClient(info), new Stdio({ ...shop({ tools }), stderr: "ignore" })),
    );

    expect((await call(source, "odd")).value).toBe("odd");
    expect(await failure(call(source, "refuse", { error: { code: -32000, message: "no" } }))).toMatchObject({
      outcome: "failed",
      message: "no",
    });
    expect(await failure(call(source, "crash"))).toMatchObject({ outcome: "unknown" });
    expect(await failure(call(source, "odd"))).toMatchObject({
      outcome: "failed",
      message: expect.stringContaining("not connected"),
    });
  });
});
