import { TypecallError } from "@typecall/core";
import type { LanguageModel } from "ai";
import type { ModelSettings } from "./settings.js";

/** A redirect would carry the key to another host, and a web page would read as an empty answer. */
const guardedFetch: typeof fetch = async (input, init) => {
  const response = await fetch(input, { ...init, redirect: "manual" });
  if (!response.ok || !/html|application\/json/.test(response.headers.get("content-type") ?? ""))
    return response;
  await response.body?.cancel();
  throw new TypecallError(
    "model_not_found",
    "The server did not answer with a stream, as a model's API does. Check agent.baseUrl, which usually ends in /v1.",
  );
};

/** Loads the one provider that is needed. */
export async function loadProvider({
  provider,
  name,
  baseUrl,
  apiKey,
}: ModelSettings): Promise<LanguageModel> {
  const options = { baseURL: baseUrl, fetch: guardedFetch, ...(apiKey !== undefined && { apiKey }) };
  switch (provider) {
    case "anthropic":
      return (await import("@ai-sdk/anthropic")).createAnthropic(options)(name);
    case "openai":
      return (await import("@ai-sdk/openai")).createOpenAI(options)(name);
    case "openai-compatible": {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      return createOpenAICompatible({ ...options, name: "compatible", includeUsage: true })(name);
    }
  }
}
