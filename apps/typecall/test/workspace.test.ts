import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { openTypecall } from "typecall";
import { expect, onTestFinished, test } from "vitest";

function project(config, files = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "typecall-workspace-")));
  onTestFinished(() => rmSync(base, { recursive: true, force: true }));
  const cwd = join(base, "repo");
  mkdirSync(cwd);
  for (const [name, text] of Object.entries<string>({ "settings.json": JSON.stringify(config), ...files }))
    writeFileSync(join(cwd, name), text);
  const host = { cwd, home: join(cwd, ".state"), userHome: join(base, "home") };
  const open = async () => {
    const typecall = await openTypecall("settings.json", host);
    onTestFinished(() => typecall.close());
    return typecall;
  };
  return { ...host, open };
}

test("offers tools.workspace, and keeps its own config, imports, servers and state from it", async () => {
  const { open } = project(
    {
      workspace: { isolation: "none" },
      imports: ["./more.json"],
      mcpServers: { shop: { command: "node", args: ["shop.js"], env: { KEY: "${file:key.txt}" } } },
    },
    { "more.json": '{ "mcpServers": {} }', "shop.js": "", "key.txt": "decoy" },
  );
  const { value } = await (await open()).run(`
    const paths = ["settings.json", "typecall.json", "more.json", "shop.js", "key.txt", ".state/x", "notes.md"];
    return std.map(paths, (path) => tools.workspace.write({ path, content: "" }).then(() => "ok", (error) => error.code));`);

  expect(value).toEqual([...Array(5).fill("protected_path"), "outside_workspace", "ok"]);
});

test("gives a script its timed-out command before the run ends", async () => {
  const { open } = project({ workspace: { isolation: "none" }, limits: { timeoutMs: 6000 } });
  const typecall = await open();
  await typecall.run("await tools.workspace.list({})");

  expect(await typecall.run('(await tools.workspace.exec({ command: "sleep 300" })).timedOut')).toMatchObject(
    { status: "ok", value: true },
  );
});

test.each([
  [{ isolation: "docker" }, 'workspace.isolation must be one of "bubblewrap", "container", "none"'],
  [{ allowedHosts: [] }, 'Did you mean "allowHosts"?'],
  [{ container: {} }, 'workspace.container needs "image"'],
  [{ env: { A: 1 } }, "workspace.env.A must be a string"],
])("refuses the workspace %j", async (workspace, message) => {
  await expect(project({ workspace }).open()).rejects.toThrow(message);
});

test("does not load a config that a killed host's command left behind", async () => {
  const { cwd, home, userHome } = project({}, { "typecall.json": "not even JSON" });
  const lease = { version: 1, root: cwd, sealed: [], absent: ["typecall.json"], links: [], unlisted: [] };
  mkdirSync(join(home, "workspace/leases"), { recursive: true });
  writeFileSync(join(home, "workspace/leases/0-0-dead.json"), JSON.stringify(lease));
  const typecall = await openTypecall(undefined, { cwd, home, userHome, env: {} });
  onTestFinished(() => typecall.close());

  expect(typecall.warnings).toEqual([expect.stringContaining("typecall.json was moved")]);
  expect(existsSync(join(cwd, "typecall.json"))).toBe(false);
});

test.each([
  ["none", /workspace \(none\) +ok[^]*all of your rights[^]*All is well/],
  ["container", /workspace \(container\) +broken: .*needs an image/],
])("doctor reports the backend %s", async (isolation, report) => {
  const { cwd, home, userHome } = project({ workspace: { isolation } });
  const args = [join(import.meta.dirname, "../dist/bin.js"), "doctor", "--config", "settings.json"];
  const env = { PATH: process.env.PATH, HOME: userHome, TYPECALL_HOME: home };

  expect(
    (await promisify(execFile)(process.execPath, args, { cwd, env }).catch((error) => error)).stdout,
  ).toMatch(report);
});
