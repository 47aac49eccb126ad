// Times a dependency snapshot's restore against a warm-cache `npm ci`. See README.md.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { openWorkspace } from "../packages/workspace-executor/dist/index.js";

const PACKAGES = 200;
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

const { values } = parseArgs({ options: { rounds: { type: "string", default: "5" } } });
const scratch = mkdtempSync(join(tmpdir(), "typecall-bench-"));
const root = join(scratch, "project");
const tarballs = packTarballs(scratch);
const server = createServer((request, response) => {
  const tarball = tarballs.find(({ name }) => request.url === `/${name}.tgz`);
  response.writeHead(tarball ? 200 : 404).end(tarball?.bytes);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const address = server.address();
assert.ok(address !== null && typeof address === "object");
writeProject(root, tarballs, `http://127.0.0.1:${address.port}`);

const workspace = await openWorkspace({
  hostEnv: process.env,
  root,
  stateDir: join(scratch, "state"),
  allowHosts: [`127.0.0.1:${address.port}`],
});
const countFiles = () => readdirSync(join(root, "node_modules"), { recursive: true }).length;
try {
  const first = await workspace.install({ frozen: true });
  assert.equal(first.snapshot, "taken", first.output);
  const entries = countFiles();
  const megabytes = Number.parseInt(
    execFileSync("du", ["-sm", join(root, "node_modules")], { encoding: "utf8" }),
  );

  /** @param {() => Promise<boolean>} fill */
  const time = async (fill) => {
    rmSync(join(root, "node_modules"), { recursive: true });
    const start = performance.now();
    assert.ok(await fill());
    const elapsedMs = performance.now() - start;
    assert.equal(countFiles(), entries);
    return elapsedMs;
  };
  const command = "npm ci --offline --no-audit --no-fund --no-update-notifier";
  const installs = [];
  const restores = [];
  for (let round = 0; round < Number(values.rounds); round++) {
    installs.push(await time(async () => (await workspace.exec({ command })).success));
    restores.push(await time(async () => (await workspace.install()).restored));
  }
  const ratio = median(installs) / median(restores);
  console.log(
    `Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}: ${PACKAGES} packages, ${entries} entries, ${megabytes} MB`,
  );
  console.log(`npm ci   ${median(installs).toFixed(0)} ms\nrestore  ${median(restores).toFixed(0)} ms`);
  console.log(
    `${ratio.toFixed(1)} times faster: ${ratio >= TARGET ? "meets" : "misses"} the target of ${TARGET}`,
  );
} finally {
  await workspace.close();
  server.close();
  rmSync(scratch, { recursive: true });
}
