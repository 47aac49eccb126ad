import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import type { Json } from "@typecall/core";
import { pause } from "../../bell.js";
import type { Driver, JobResult, Turn } from "../../ports/driver.js";
import { agentFailure } from "../failure.js";
import { field, listAt, textAt } from "../fields.js";
import { type Desk, withDesk } from "../job/desk.js";
import type { AcpDriverOptions } from "../options.js";
import { Reply } from "../reply.js";
import { Peer, PeerError } from "./peer.js";
import { openSession } from "./session.js";

/** How long an agent has to save its session and leave by itself. */
const LEAVE_MS = 1000;
const EARLY_ENDS = new Map([
  ["max_tokens", "The agent stopped at its limit of tokens."],
  ["max_turn_requests", "The agent stopped at its limit of steps."],
  ["refusal", "The agent refused to go on."],
  ["cancelled", "The agent cancelled the turn."],
]);

async function decide(turn: Turn, options: AcpDriverOptions, params: unknown): Promise<object> {
  const call = field(params, "toolCall");
  const tool = textAt(call, "title") ?? textAt(call, "kind") ?? "an action";
  // It was parsed from JSON.
  const details = (field(call, "rawInput") ?? field(call, "content") ?? {}) as Json;
  const isAllowed =
    options.skipPermissions ||
    (await turn.actions.askApproval(randomUUID(), { tool, arguments: details })) !== "deny";
  // Never "always": the agent might keep that beyond this job, and the relay remembers it within the job.
  const kind = isAllowed ? "allow_once" : "reject_once";
  const optionId = textAt(
    listAt(params, "options").find((option) => field(option, "kind") === kind),
    "optionId",
  );
  return { outcome: optionId === undefined ? { outcome: "cancelled" } : { outcome: "selected", optionId } };
}

async function converse(turn: Turn, options: AcpDriverOptions, desk: Desk): Promise<JobResult> {
  turn.signal.throwIfAborted();
  const reply = new Reply();
  // Unset until the prompt is sent, since loading a session replays its history as updates.
  let sessionId: string | undefined;
  const program = {
    command: options.command,
    args: options.args ?? [],
    env: desk.env,
    cwd: turn.workspace,
    folders: desk.folders,
  };
  const peer = new Peer(program, (method, params) => {
    if (method === "session/request_permission") return decide(turn, options, params);
    if (method !== "session/update" || sessionId === undefined || field(params, "sessionId") !== sessionId)
      return undefined;
    const kind = field(params, "update", "sessionUpdate");
    if (kind === "tool_call") reply.close();
    if (kind === "agent_message_chunk") reply.add(textAt(params, "update", "content", "text") ?? "");
    return undefined;
  });
  const { agent } = peer;
  const gone = new AbortController();
  const exited = agent.exited.finally(() => gone.abort());
  const dismiss = (): void => {
    agent.stdin.end();
    void pause(LEAVE_MS, gone.signal).then(() => agent.stop());
  };
  const cancel = (): void => {
    if (sessionId !== undefined) peer.notify("session/cancel", { sessionId });
    dismiss();
  };
  turn.signal.addEventListener("abort", cancel, { signal: gone.signal });

  const prompt = async (): Promise<unknown> => {
    sessionId = await openSession(peer, turn, desk, options);
    return peer.request("session/prompt", { sessionId, prompt: [{ type: "text", text: turn.prompt }] });
  };
  const [outcome] = await Promise.allSettled([prompt()]);
  dismiss();
  const exit = await exited;
  turn.signal.throwIfAborted();
  if (outcome.status === "rejected") {
    const error: unknown = outcome.reason;
    throw error instanceof PeerError
      ? agentFailure(basename(options.command), options, exit, error.message)
      : error;
  }
  const early = EARLY_ENDS.get(textAt(outcome.value, "stopReason") ?? "");
  return { reply: early === undefined ? reply.text : `${reply.text}\n\n${early}`.trim() };
}

/**
 * Drives an agent that speaks version 1 of the Agent Client Protocol, with one process for each turn. Its
 * permission requests go to the owner. A turn fails as a CLI's does, or with `invalid_options`.
 */
export function createAcpDriver(options: AcpDriverOptions): Driver {
  return {
    name: `acp:${basename(options.command)}`,
    recovers: false,
    run: (turn) => withDesk(turn, options, [], (desk) => converse(turn, options, desk)),
  };
}
