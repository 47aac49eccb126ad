import { describe, expect, test } from "vitest";
import { contextOf, type Drive, type DriveOptions, type Transcript } from "./executor-driver.js";

const UNRULY = `const seen = [Date.now(), Math.random(), crypto.randomUUID()];
  await Promise.all([3, 1, 2].map(async (n) => {
    await Promise.race([std.sleep(n * Math.random() * 5), tools.a.get({ n, at: performance.now() })]);
    await std.sleep(n);
    seen.push(n, new Date(), await tools.a.put({ id: crypto.getRandomValues(new Uint8Array(2)) }));
  }));
  return [seen, new Intl.DateTimeFormat("en", { second: "numeric", fractionalSecondDigits: 3 }).format()];`;

function snapshotOf({ completion }: Transcript): Uint8Array {
  if (completion.status === "ok" && completion.snapshot !== undefined) return completion.snapshot;
  throw new Error(`The job gave no snapshot: ${JSON.stringify(completion)}`);
}

/** Determinism and sessions. */
export function describeReplay(run: Drive): void {
  const after = (
    snapshot: Uint8Array | undefined,
    script: string,
    options?: DriveOptions,
  ): Promise<Transcript> => run(script, { ...options, session: { id: "s", snapshot } });

  describe("replay", () => {
    test("the same world and answers give the same requests and value", async () => {
      const first = await run(UNRULY);
      const second = await run(UNRULY, { world: { clock: first.clock }, replay: first.answers });
      expect(first.completion.status).toBe("ok");
      expect(second).toMatchObject({ completion: first.completion, requests: first.requests, clock: [] });
    });

    test("another seed gives other numbers", async () => {
      const draw = async (seed: string): Promise<unknown> =>
        (await run("return Math.random()", { world: { seed } })).value;
      expect(await draw("0".repeat(32))).not.toBe(await draw(`${"0".repeat(31)}1`));
    });

    test("time is real after the recorded readings", async () => {
      const startMs = Date.now();
      const { value, clock } = await run("return [Date.now(), +new Date(), Date.now()]", {
        world: { clock: [[5, 2]] },
      });
      expect(value).toEqual([5, 5, clock[0]?.[0]]);
      expect(clock[0]?.[0]).toBeGreaterThanOrEqual(startMs);
    });

    test("a busy-wait leaves a short record, which replays", async () => {
      const script = "let n = 0; for (const end = Date.now() + 500; Date.now() < end; ) n++; return n";
      const { value, clock } = await run(script);
      expect(clock.length).toBeLessThan(250);
      expect((await run(script, { world: { clock } })).value).toBe(value);
    });

    test("follows the job's locale and time zone", async () => {
      const script =
        "return [(1234.5).toLocaleString(), new Date(0).getHours(), new Date(0).toLocaleString()]";
      const { value } = await run(script, { world: { locale: "de-DE", timeZone: "Asia/Tokyo" } });
      expect(value).toEqual(["1.234,5", 9, "1.1.1970, 09:00:00"]);
    });
  });

  describe("sessions", () => {
    const FIRST = `let n = 1; n = 8; await tools.a.get(); globalThis.shop = tools.a; globalThis.id = Math.random();
      globalThis.next = () => shop.put({ n: ++n, run: context.run.id });
      globalThis.broken = () => null.x;`;

    test("closures work in the next job, with its tools, context and ids", async () => {
      const snapshot = snapshotOf(await after(undefined, FIRST));
      const { value, requests } = await after(
        snapshot,
        "1;\n1;\n1;\nreturn [await next(), Object.keys(shop)]",
        {
          context: contextOf("run-2"),
          tools: [["a", ["put", "fresh"]]],
        },
      );
      expect(value).toEqual([{ n: 9, run: "run-2" }, ["put", "fresh"]]);
      expect(requests).toMatchObject([{ name: "put", line: 4 }]);
      expect((await after(snapshot, "broken()")).completion).toMatchObject({ error: { line: 1 } });
    });

    test("replaying a session's jobs rebuilds its state", async () => {
      const first = await after(undefined, FIRST);
      const again = await after(undefined, FIRST, { replay: first.answers });
      const probe = async (job: Transcript): Promise<unknown> =>
        (await after(snapshotOf(job), "return [id, next()]")).value;
      expect(await probe(again)).toEqual(await probe(first));
    });

    test("variables may take the names of globals", async () => {
      const shadow =
        "for (const name of ['URL', 'Map', 'Set', 'search', 'Date', 'JSON']) globalThis[name] = 'mine'";
      const snapshot = snapshotOf(await after(undefined, shadow));
      const { value, logs } = await after(snapshot, "console.log({ URL }); return tools.a.get({ Map })");
      expect([value, logs]).toEqual([{ Map: "mine" }, ["{ URL: 'mine' }"]]);
    });

    test("a snapshot holds what is alive, not what was", async () => {
      const script =
        "globalThis.n = Array.from({ length: 50000 }, () => ({ id: String(Math.random()) })).length";
      expect(snapshotOf(await after(undefined, script)).length).toBeLessThan(150_000);
    });

    test("a damaged snapshot is refused", async () => {
      const snapshot = snapshotOf(await after(undefined, FIRST));
      const flipped = snapshot.map((byte, index) => (index === snapshot.length - 9 ? byte ^ 1 : byte));
      for (const damaged of [flipped, snapshot.slice(0, -1), new Uint8Array()]) {
        expect((await after(damaged, "return 1")).completion).toMatchObject({
          error: { code: "bad_snapshot" },
        });
      }
    });
  });
}
