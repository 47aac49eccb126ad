import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { startScriptedModel, type Turn } from "../fixtures/scripted-model.js";
import { cli, createProject, ERAS, finish, type Project } from "../gateway/setup.js";

const SCRIPT = 'await tools.depot.put({ item: "crate" }); return { total: 6 * 7 }';
const program = (name: string) => fileURLToPath(new URL(`node_modules/.bin/${name}`, import.meta.url));

/** A model that takes `turns` in order, and an environment in which a client can reach nothing else. */
async function stage(project: Project, turns: (results: string[]) => Turn | Promise<Turn>) {
  const model = await startScriptedModel(({ results }) => turns(results));
  onTestFinished(() => model.close());
  const { HOME } = project.env;
  mkdirSync(HOME, { recursive: true });
  const proxies = Object.fromEntries(
    ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].map((name) => [name, model.origin]),
  );
  const env = {
    HOME,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    MOCK_KEY: "none",
    NO_PROXY: "127.0.0.1",
    ...proxies,
  };
  return { model, env };
}

async function codex(project: Project, name: string, entry: string, turns: Parameters<typeof stage>[1]) {
  const { model, env } = await stage(project, turns);
  mkdirSync(project.path("user", ".codex"));
  writeFileSync(
    project.path("user", ".codex", "config.toml"),
    `model = "${name}"
    model_provider = "mock"
    check_for_update_on_startup = false
    analytics.enabled = false
    feedback.enabled = false
    features = { apps = false, plugins = false, remote_plugin = false, api_key_model_discovery = false, daemon_auto_start = false }
    [model_providers.mock]
    name = "mock"
    base_url = "${model.baseUrl}"
    env_key = "MOCK_KEY"
    wire_api = "responses"
    [mcp_servers.typecall]
    command = ${JSON.stringify(process.execPath)}
    args = ${JSON.stringify(project.args)}
    env = { TYPECALL_HOME = ${JSON.stringify(project.env.TYPECALL_HOME)} }
    required = true
    startup_timeout_sec = 60
    default_tools_approval_mode = "approve"
    ${entry}`,
  );
  const args = ["exec", "--json", "--skip-git-repo-check", "--sandbox", "read-only", "-"];
  const ended = await finish(program("codex"), args, { env, cwd: project.path("files") }, "Store a crate.");
  expect(ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Finished.") });
  expect(model.strays).toEqual([]);
  return model.requests;
}

test("Codex runs a script, and its unattended answer pauses a run until a person approves", async () => {
  const project = createProject();
  const call = (name: string, args: object) => ({ call: name, namespace: "mcp__typecall", args });

  const requests = await codex(
    project,
    "gpt-6.2-sol",
    'omit_tools_from = ["deferred", "code_mode"]',
    async (results) => {
      if (results.length === 0) return call("execute", { code: SCRIPT });
      if (results.length === 1)
        return call("execute", { code: 'await tools.depot.scrap({ item: "crate" })' });
      if (results.length > 2) return { text: "Finished." };
      const run = /typecall approve (\w+)/.exec(results[1] ?? "")?.[1] ?? "none";
      await cli(project, "approve", run);
      return call("resume", { run });
    },
  );

  expect(requests[0]?.raw).toContain("a rejected script has made no call");
  expect(requests.at(-1)?.results).toEqual([
    expect.stringMatching(/total\W+42/),
    expect.stringContaining("is paused"),
    expect.stringContaining("scrapped"),
  ]);
  expect(project.log()).toEqual(["put crate", "scrap crate"]);
});

test("Codex runs a script from inside its own code mode", async () => {
  const project = createProject();
  const input = `// @exec: {"yield_time_ms": 120000}\ntext(await tools.mcp__typecall__execute(${JSON.stringify({ code: SCRIPT })}))`;

  const requests = await codex(project, "gpt-6.2-sol", "", (results) =>
    results.length === 0 ? { call: "exec", input } : { text: "Finished." },
  );

  expect(requests[0]?.raw).toContain("return await tools.server.tool({ arg: 1 })");
  expect(requests.at(-1)?.results).toEqual([expect.stringMatching(/total\W+42/)]);
  expect(project.log()).toEqual(["put crate"]);
});

test("opencode reads the catalog in the instructions, and runs a script", async () => {
  const project = createProject();
  await cli(project, "catalog");
  const { model, env } = await stage(project, (results) =>
    results.length === 0 ? { call: "typecall_execute", args: { code: SCRIPT } } : { text: "Finished." },
  );
  const config = {
    model: "mock/m",
    share: "disabled",
    provider: {
      mock: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: model.baseUrl, apiKey: "{env:MOCK_KEY}" },
        models: { m: { limit: { context: 200_000, output: 4096 } } },
      },
    },
    mcp: {
      typecall: {
        type: "local",
        command: [process.execPath, ...project.args],
        environment: project.env,
        timeout: 60_000,
      },
    },
  };
  const switches = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((name) => [
    `OPENCODE_DISABLE_${name}`,
    "1",
  ]);

  const ended = await finish(
    program("opencode"),
    ["run", "--format", "json", "--pure", "--title", "test"],
    // At its start it would install its plugin package from the registry.
    {
      env: {
        ...env,
        ...Object.fromEntries(switches),
        npm_config_offline: "true",
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      },
      cwd: project.path("files"),
    },
    "Store a crate.",
  );

  expect(ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Finished.") });
  expect(model.requests[0]?.raw).toContain("tools.depot.put(");
  expect(model.requests.at(-1)?.results).toEqual(['{"total":42}']);
  expect(project.log()).toEqual(["put crate"]);
  expect(model.strays).toEqual([]);
});

test.each(ERAS)(
  "the inspector's CLI finds the schemas portable and runs a script, in the %s era",
  async (era) => {
    const project = createProject();
    const { model, env } = await stage(project, () => ({ text: "Unused." }));
    const mcpServers = { typecall: { command: process.execPath, args: project.args, env: project.env } };
    writeFileSync(project.path("inspector.json"), JSON.stringify({ mcpServers }));
    const target = [
      "--cli",
      "--config",
      project.path("inspector.json"),
      "--server",
      "typecall",
      "--protocol-era",
      era,
    ];
    const inspect = (...args: string[]) =>
      finish(program("mcp-inspector"), [...target, "--method", ...args], { env });

    expect(await inspect("tools/list", "--strict")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('"resume"'),
    });
    const { stdout } = await inspect(
      "tools/call",
      "--tool-name",
      "execute",
      "--tool-args-json",
      JSON.stringify({ code: SCRIPT }),
    );

    expect(JSON.parse(stdout)._meta["typecall/result"]).toMatchObject({ status: "ok", value: { total: 42 } });
    expect(project.log()).toEqual(["put crate"]);
    expect(model.strays).toEqual([]);
  },
);
