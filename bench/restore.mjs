// Times a dependency snapshot's restore against a warm-cache `npm ci`. See README.md.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { openWorkspace } from "../packages/workspace-executor/dist/index.js";

const { values } = parseArgs({
  options: { rounds: { type: "string", default: "3" }, packages: { type: "string", default: "200" } },
});
const PACKAGES = Number(values.packages);
const TARGET = 10;
const STORE = fileURLToPath(new URL("../node_modules/.pnpm", import.meta.url));

/**
 * Packs real packages from this checkout's own dependencies, spread evenly over their names.
 *
 * @param {string} scratch
 */
function packTarballs(scratch) {
  const folders = readdirSync(STORE)
    .map((entry) => join(STORE, entry, "node_modules", entry.replace(/(?<=.)@.*/, "").replace("+", "/")))
    .filter((folder) => existsSync(join(folder, "package.json")));
  assert.ok(folders.length >= PACKAGES, "Run pnpm install first.");
  return Array.from({ length: PACKAGES }, (_, index) => {
    const name = `package-${index}`;
    const copy = join(scratch, "package");
    execFileSync("cp", ["-R", folders[Math.floor((index * folders.length) / PACKAGES)] ?? "", copy]);
    rmSync(join(copy, "node_modules"), { recursive: true, force: true });
    writeFileSync(join(copy, "package.json"), JSON.stringify({ name, version: "1.0.0" }));
    const bytes = execFileSync("tar", ["-C", scratch, "-c", "package"], { maxBuffer: 2 ** 30 });
    rmSync(copy, { recursive: true });
    return { name, bytes: gzipSync(bytes, { level: 1 }) };
  });
}

/** @type {(root: string, tarballs: ReturnType<typeof packTarballs>, registry: string) => void} */
function writeProject(root, tarballs, registry) {
  const manifest = {
    name: "bench",
    dependencies: Object.fromEntries(tarballs.map(({ name }) => [name, "1.0.0"])),
  };
  const locked = tarballs.map(({ name, bytes }) => [
    `node_modules/${name}`,
    {
      version: "1.0.0",
      resolved: `${registry}/${name}.tgz`,
      integrity: `sha512-${createHash("sha512").update(bytes).digest("base64")}`,
    },
  ]);
  const lock = {
    name: "bench",
    lockfileVersion: 3,
    packages: { "": manifest, ...Object.fromEntries(locked) },
  };
  mkdirSync(root);
  writeFileSync(join(root, "package.json"), JSON.stringify(manifest));
  writeFileSync(join(root, "package-lock.json"), JSON.stringify(lock));
  writeFileSync(join(root, ".npmrc"), `registry=${registry}\n`);
}

/** @param {number[]} times */
const median = (times) => times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)] ?? Number.NaN;

const scratch = mkdtempSync(join(tmpdir(), "typecall-bench-"));
const tarballs = packTarballs(scratch);
const server = createServer((request, response) => {
  const tarball = tarballs.find(({ name }) => request.url === `/${name}.tgz`);
  response.writeHead(tarball ? 200 : 404).end(tarball?.bytes);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const address = server.address();
assert.ok(address !== null && typeof address === "object");
const host = `127.0.0.1:${address.port}`;
const stateDir = join(scratch, "state");
const statuses = new EventEmitter();

/** @type {(name: string, spare: boolean) => ReturnType<typeof openWorkspace>} */
function openCheckout(name, spare) {
  writeProject(join(scratch, name), tarballs, `http://${host}`);
  return openWorkspace({
    hostEnv: process.env,
    root: join(scratch, name),
    stateDir,
    allowHosts: [host],
    snapshots: { spare },
    onEvent: (event) => event.type === "status" && statuses.emit(event.message),
  });
}

// The second uses up each spare and makes none, so the first finds none, and no copy runs beside a timed step.
const first = await openCheckout("first", true);
const second = await openCheckout("second", false);
const spareMade = () => once(statuses, "spare copy ready", { signal: AbortSignal.timeout(300_000) });
const ready = join(stateDir, "snapshots/ready");
const hasSpare = () => readdirSync(ready).some((id) => existsSync(join(ready, id, "spare")));
/** @param {{ root: string }} checkout */
const countEntries = ({ root }) => readdirSync(join(root, "node_modules"), { recursive: true }).length;
try {
  const installed = await first.install({ frozen: true });
  assert.equal(installed.snapshot, "taken", installed.output);
  await spareMade();
  const entries = countEntries(first);
  const megabytes = Number.parseInt(
    execFileSync("du", ["-sm", join(first.root, "node_modules")], { encoding: "utf8" }),
  );

  /** @type {(checkout: { root: string }, fill: () => Promise<boolean>) => Promise<number>} */
  const time = async ({ root }, fill) => {
    rmSync(join(root, "node_modules"), { recursive: true, force: true });
    const start = performance.now();
    assert.ok(await fill());
    return performance.now() - start;
  };
  const command = "npm ci --offline --no-audit --no-fund --no-update-notifier";
  const [installs, moves, copies, spares] = /** @type {[number[], number[], number[], number[]]} */ ([
    [],
    [],
    [],
    [],
  ]);
  for (let round = 0; round < Number(values.rounds); round++) {
    installs.push(await time(first, async () => (await first.exec({ command })).success));
    assert.deepEqual([countEntries(first), hasSpare()], [entries, true]);
    moves.push(await time(second, async () => (await second.install()).restored));
    assert.deepEqual([countEntries(second), hasSpare()], [entries, false]);
    copies.push(await time(first, async () => (await first.install()).restored));
    const start = performance.now();
    await spareMade();
    spares.push(performance.now() - start);
    assert.equal(countEntries(first), entries);
  }

  /** @type {(name: string, times: number[]) => string} */
  const row = (name, times) => `${name.padEnd(34)}${median(times).toFixed(0).padStart(6)} ms`;
  /** @param {number[]} times */
  const verdict = (times) => {
    const ratio = median(installs) / median(times);
    return `${ratio.toFixed(1)} times faster: ${ratio >= TARGET ? "meets" : "misses"} the target of ${TARGET}`;
  };
  console.log(
    [
      `Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}: ${PACKAGES} packages, ${entries} entries, ${megabytes} MB`,
      row("npm ci", installs),
      `${row("restore with a spare", moves)}  ${verdict(moves)}`,
      `${row("restore without a spare", copies)}  ${verdict(copies)}`,
      row("making a spare, in the background", spares),
    ].join("\n"),
  );
} finally {
  await Promise.all([first.close(), second.close()]);
  server.close();
  rmSync(scratch, { recursive: true });
}
