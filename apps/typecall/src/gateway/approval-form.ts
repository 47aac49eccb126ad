import { type Decision, isJsonObject, type JsonObject, type WaitingCall } from "@typecall/core";
import { visible } from "../cli/text.js";
import { clip } from "./text.js";

const MAX_ARGUMENTS_CHARS = 100_000;
const MAX_REASON_CHARS = 2000;
/** `codex exec` declares elicitation and declines without asking anyone. No person reads and answers this fast. */
const UNATTENDED = { client: /codex/i, withinMs: 1000 };

/** The parameters of `elicitation/create` that put the waiting calls to a person as one question. */
export function approvalForm(run: string, calls: readonly WaitingCall[]): JsonObject {
  const whole = calls.map(({ tool, args }) => visible(`${tool}(${JSON.stringify(args)})`));
  const fits = whole.reduce((sum, line) => sum + line.length, 0) <= MAX_ARGUMENTS_CHARS;
  const each = fits ? Infinity : Math.max(100, Math.floor(MAX_ARGUMENTS_CHARS / calls.length));
  const message = [
    `A script asks to make ${calls.length === 1 ? "this call" : `these ${calls.length} calls`}:`,
    whole.map((line) => clip(line, each)).join("\n"),
    ...(fits
      ? []
      : [`The arguments are too long to show whole. \`typecall runs ${run}\` shows all of them.`]),
  ].join("\n\n");
  return {
    mode: "form",
    message,
    requestedSchema: {
      type: "object",
      properties: {
        // `enumNames` is the one way of titling choices that clients of every revision accept.
        decision: {
          type: "string",
          title: "Decision",
          enum: ["approve", "approve-tool", "deny"],
          enumNames: ["Approve", "Approve, and later calls to the same tools in this run", "Deny"],
          default: "approve",
        },
        reason: { type: "string", title: "Reason, if you deny" },
      },
    },
  };
}

/** Who answered, and how fast. */
export interface Answerer {
  readonly client: string | undefined;
  readonly elapsedMs: number;
}

/** The decision in a client's answer, or `undefined` if it holds none. Only an accept can approve. */
export function decisionOf(answer: unknown, { client = "", elapsedMs }: Answerer): Decision | undefined {
  if (!isJsonObject(answer)) return undefined;
  if (answer.action === "decline") {
    const isUnattended = UNATTENDED.client.test(client) && elapsedMs < UNATTENDED.withinMs;
    return isUnattended ? undefined : { kind: "deny" };
  }
  if (answer.action !== "accept") return undefined;
  const content = isJsonObject(answer.content) ? answer.content : {};
  const reason = typeof content.reason === "string" ? clip(content.reason.trim(), MAX_REASON_CHARS) : "";
  const kind = content.decision ?? (reason === "" ? "approve" : "deny");
  if (kind === "deny") return reason === "" ? { kind } : { kind, reason };
  return kind === "approve" || kind === "approve-tool" ? { kind } : undefined;
}
