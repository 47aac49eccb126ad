import { expect, test } from "vitest";
import {
  cli,
  connect,
  createProject,
  ERAS,
  eventually,
  inTurn,
  type Project,
  settled,
  spawnHttp,
} from "../gateway/setup.js";
import { usePostgres } from "./postgres.js";

const postgres = usePostgres();
const TOKENS = { ALICE: "alice-0123456789abcdef", BOB: "bob-0123456789abcdef" };
const put = (item: string) => `await tools.depot.put({ item: "${item}" })`;

/** A process with a state folder of its own, so that it shares only the database. */
async function startGateway(project: Project, name: string) {
  const env = { ...TOKENS, TYPECALL_HOME: project.path(name) };
  const { url, child, exited } = await spawnHttp(project, ["--http", "0", "--wait-ms", "300"], env);
  const readiness = async () => (await (await fetch(new URL("/readyz", url))).json()).status;
  return { url, child, exited, readiness };
}

test("two gateways serve one database through approvals, sessions, an outage and a drain", async () => {
  const store = await postgres.database();
  const principals = { alice: { token: "${ALICE}" }, bob: { token: "${BOB}" } };
  const project = createProject(({ depot }) => ({
    mcpServers: { depot },
    store,
    principals,
    gateway: { drainMs: 0 },
  }));
  const [one, two] = await Promise.all([startGateway(project, "one"), startGateway(project, "two")]);
  const at = (url: string, token = TOKENS.ALICE) => connect(project, { http: { url, token }, era: "modern" });
  const [first, second, bob] = [await at(one.url), await at(two.url), await at(two.url, TOKENS.BOB)];
  const drainLog = (() => {
    let seen = 0;
    return () => project.log().slice(seen, (seen = project.log().length));
  })();

  const { run } = (await settled(first, first.execute(`${put("a")}; await tools.depot.scrap({ item: "a" })`)))
    .result;
  expect((await bob.call("resume", { run })).text).toContain("There is no run");
  expect((await cli(project, "approve", run, "--principal", "alice")).code).toBe(0);
  expect((await settled(second, second.call("resume", { run }))).text).toBe("scrapped");
  expect(drainLog()).toEqual(["put a", "scrap a"]);

  for (const era of ERAS) {
    const http = { url: one.url, token: TOKENS.ALICE, route: inTurn(one.url, two.url) };
    const client = await connect(project, { era, http, elicit: () => ({ action: "accept" }) });
    let reply = await client.execute('await tools.depot.scrap({ item: "b" })');
    while (["running", "paused"].includes(reply.result.status))
      reply = await client.call("resume", { run: reply.result.run });
    expect([reply.text, drainLog()]).toEqual(["scrapped", ["scrap b"]]);
  }

  const queued = [
    await first.call("execute", { code: 'await tools.depot.hold({ file: "go" })', session: "s" }),
  ];
  for (const [index, client] of [second, second, first, second].entries())
    queued.push(await client.call("execute", { code: put(String(index)), session: "s" }));
  project.touch("go");
  for (const reply of queued) await settled(first, reply);
  expect(drainLog()).toEqual(["hold", "put 0", "put 1", "put 2", "put 3"]);

  await postgres.stop("fast");
  await eventually(async () => expect(await one.readiness()).toBe("store unreachable"));
  await postgres.start();
  await eventually(async () =>
    expect([await one.readiness(), await two.readiness()]).toEqual(["ready", "ready"]),
  );

  const left = await first.execute(`${put("c")}; await tools.depot.hold({ file: "stop" }); ${put("d")}`);
  await eventually(() => expect(project.log().slice(-2)).toEqual(["put c", "hold"]));
  one.child.kill("SIGTERM");
  await eventually(async () => expect(await one.readiness()).toBe("draining"));
  project.touch("stop");
  expect(await one.exited).toEqual([143, null]);
  expect(drainLog()).toEqual(["put c", "hold"]);
  const { result } = await settled(second, second.call("resume", { run: left.result.run }));
  expect(result.calls.map(({ outcome }: any) => outcome)).toEqual(["done", "done", "done"]);
  expect(drainLog()).toEqual(["put d"]);
});
