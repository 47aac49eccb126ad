import type { App } from "typecall/app";
import { Model } from "../model/model.js";
import { readModelSettings } from "../model/settings.js";
import { Scripts } from "./scripts.js";
import type { Agent } from "./turn.js";

/** The agent that the config describes. Throws `config_invalid` if it has no model that can be asked. */
export function createAgent(app: App, workspace: string, model: string | undefined): Agent {
  const settings = readModelSettings(app, process.env, model);
  const { maxSteps = 30, contextTokens = 128_000 } = app.config.agent ?? {};
  const scripts = new Scripts(app);
  return { model: new Model(settings), modelId: settings.id, scripts, workspace, maxSteps, contextTokens };
}
