export { type FromAiSdkOptions, fromAiSdkTools } from "./from-ai-sdk.js";
export { type AiSdkTools, toAiSdkTools } from "./to-ai-sdk.js";
