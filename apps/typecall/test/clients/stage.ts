import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { startScriptedModel, type Turn } from "../fixtures/scripted-model.js";
import type { Project } from "../gateway/setup.js";

export const program = (name: string) => fileURLToPath(new URL(`node_modules/.bin/${name}`, import.meta.url));

/** A model that takes `turns` in order, and an environment in which a client can reach nothing else. */
export async function stage(project: Project, turns: (results: string[], body: any) => Turn | Promise<Turn>) {
  const model = await startScriptedModel(({ results, body }) => turns(results, body));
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

/** Settings under which Codex talks only to the model at `baseUrl`. */
export const codexOffline = (baseUrl: string) => `model_provider = "mock"
    check_for_update_on_startup = false
    analytics.enabled = false
    feedback.enabled = false
    features = { apps = false, plugins = false, remote_plugin = false, api_key_model_discovery = false, daemon_auto_start = false }
    [model_providers.mock]
    name = "mock"
    base_url = "${baseUrl}"
    env_key = "MOCK_KEY"
    wire_api = "responses"`;

/** Settings under which opencode talks only to the model at `baseUrl`. */
export function opencodeOffline(baseUrl: string) {
  const config = {
    model: "mock/m",
    share: "disabled",
    provider: {
      mock: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: baseUrl, apiKey: "{env:MOCK_KEY}" },
        models: { m: { limit: { context: 200_000, output: 4096 } } },
      },
    },
  };
  const switches = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((name) => [
    `OPENCODE_DISABLE_${name}`,
    "1",
  ]);

  // At its start it would install its plugin package from the registry.
  return { config, env: { ...Object.fromEntries(switches), npm_config_offline: "true" } };
}
