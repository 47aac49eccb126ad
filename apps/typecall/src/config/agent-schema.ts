import { count, record, type Shape, text, whole } from "./shape.js";

/** The config's `agent`. */
export interface AgentConfig {
  readonly model?: string;
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly contextTokens?: number;
  readonly maxOutputTokens?: number;
  readonly maxSteps?: number;
  readonly maxRetries?: number;
  readonly timeoutMs?: number;
}

const AGENT_KEYS: Record<keyof AgentConfig, Shape> = {
  model: text("anthropic/NAME, openai/NAME or openai-compatible/NAME."),
  baseUrl: text("The model's API. An openai-compatible model needs it.", "http://127.0.0.1:11434/v1"),
  apiKey: text("Defaults to $ANTHROPIC_API_KEY or $OPENAI_API_KEY for those providers.", "${MODEL_KEY}"),
  contextTokens: count("The model's context size. A conversation is summarised at 80% of it.", 128_000, 2000),
  maxOutputTokens: whole("The longest answer. Defaults to the provider's limit."),
  maxSteps: count("Requests to the model in one turn.", 30),
  maxRetries: count("Further tries after a rate limit or a passing fault.", 5, 0, 100),
  timeoutMs: count("How long the model may stay silent.", 300_000),
};

/** The schema of `agent`. */
export const AGENT_SCHEMA: Shape = record("The model behind typecall-agent.", AGENT_KEYS);
