export { messageOf, ToolError, type ToolErrorOptions, TypecallError } from "./errors.js";
export {
  canonicalJson,
  compareText,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  type JsonSchema,
  parseJson,
} from "./json.js";
export { DEFAULT_LIMITS, type Limits } from "./limits.js";
export type {
  Compiler,
  Diagnostic,
  PreparedScript,
  PrepareOptions,
  ScriptModule,
  ToolScope,
  Verdict,
} from "./ports/compiler.js";
export type {
  Answer,
  ClockReading,
  Completion,
  Display,
  Execution,
  ExecutionError,
  ExecutionListener,
  Executor,
  Invocation,
  Job,
  Principal,
  Request,
  RequestError,
  ScriptContext,
  World,
} from "./ports/executor.js";
export type {
  CallOptions,
  Elicit,
  Image,
  ListOptions,
  Progress,
  ToolResult,
  ToolSource,
} from "./ports/tool-source.js";
export type { CallOutcome, CallRecord, CheckResult, RunFailure, RunResult } from "./run/result.js";
export { type RenderedTool, type RenderOptions, renderTool } from "./schema/render-tool.js";
export { type SignatureOptions, toolSignature } from "./schema/signature.js";
export { type ArgumentProblem, validateArguments } from "./schema/validate-arguments.js";
export { matchesGlob } from "./tools/glob.js";
export { accessor, isIdentifier, nameTable, toolTable } from "./tools/names.js";
export { nearestName } from "./tools/nearest.js";
export { type Tool, type ToolAnnotations, type ToolName, toolId } from "./tools/tool.js";
