import { TypecallError } from "@typecall/core";
import type { LanguageModel } from "ai";
import type { ModelSettings } from "./settings.js";

/**
 * Providers refuse JSON that holds half a surrogate pair, so one script that cut an emoji in two would fail every
 * later turn. `JSON.stringify` escapes only such halves.
 */
function wellFormed(json: string): string {
  return json.replace(/\\(?:\\|ud[89a-f][\da-f]{2})/g, (found) => (found === "\\\\" ? found : "\ufffd"));
}

/** A redirect would carry the key to another host, and a web page would read as an empty answer. */
const guardedFetch: typeof fetch = async (input, init) => {
  const mended = typeof init?.body === "string" && { body: wellFormed(init.body) };
  const response = await fetch(input, { ...init, ...mended, redirect: "manual" });
  if (!response.ok || !/html|application\/json/.test(response.headers.get("content-type") ?? ""))
    return response;
  await response.body?.cancel();
  throw new TypecallError(
    "model_not_found",
    "The server did not answer with a stream. Check agent.baseUrl, which usually ends in /v1, and that the server can stream.",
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
