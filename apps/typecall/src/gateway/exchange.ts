import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { isJsonObject, type JsonObject, type WaitingCall } from "@typecall/core";
import { approvalForm, decisionOf } from "./approval-form.js";
import type { Briefing } from "./briefing.js";
import type { Outcome } from "./calls.js";
import { ADDRESSES, ANSWER_WAIT_MS, type ToolQuestion, type Visit } from "./flight.js";
import type { Gateway } from "./gateway.js";
import { type OpenQuestions, record } from "./open-questions.js";
import { ProgressReport } from "./progress.js";
import type { Subject } from "./rounds.js";
import { describeUnsent, toolResult } from "./tool-result.js";
import { until, within } from "./waiting.js";

/** The official client gives up after ten rounds, one of which may go to roots. */
const MAX_ROUNDS = 8;
const BEATS_PER_WAIT = 5;
const QUESTION = "question";
const STILL_ASKING =
  "The question is still open in the user's client, and they can answer there instead. resume waits for it.";

/** One client, as far as the gateway can tell it from others. */
export interface Peer {
  readonly server: Server;
  readonly era: "legacy" | "modern";
  readonly briefing: Briefing;
  readonly questions: OpenQuestions;
}

/** The capabilities that hold for a request: its own in the modern revision, and the connection's before. */
export function capabilitiesOf({ server, era }: Peer, { mcpReq }: ServerContext): ClientCapabilities {
  const declared =
    era === "modern" ? envelopeOf(mcpReq)[CLIENT_CAPABILITIES_META_KEY] : server.getClientCapabilities();
  return isJsonObject(declared) ? declared : {};
}

function envelopeOf({ envelope }: ServerContext["mcpReq"]): Readonly<Record<string, unknown>> {
  return { ...envelope };
}

/** One `tools/call` request, from its arrival to its result. */
export class Exchange {
  readonly #gateway: Gateway;
  readonly #peer: Peer;
  readonly #context: ServerContext;
  #round = 0;
  #question: { readonly run: string; readonly request: JsonObject; readonly subject: Subject } | undefined;

  constructor(gateway: Gateway, peer: Peer, context: ServerContext) {
    this.#gateway = gateway;
    this.#peer = peer;
    this.#context = context;
  }

  async answer(name: string, args: unknown): Promise<CallToolResult | InputRequiredResult> {
    const { signal } = this.#context.mcpReq;
    const progress = this.#startProgress();
    try {
      return await within(this.#gateway.options.waitMs, [], async (stay) => {
        const visit: Visit = {
          signal,
          stay: stay.signal,
          onEvent: (event) => progress?.onEvent(event),
          elicit:
            this.#canAsk("form") || this.#canAsk("url")
              ? (_request, needed, question) => this.#relay(question, needed, stay)
              : undefined,
        };
        const parkedRun = await this.#takeAnswer();
        const outcome = await (parkedRun === undefined
          ? this.#gateway.calls.perform(name, args, visit)
          : this.#gateway.calls.perform("resume", { run: parkedRun }, visit));
        return this.#conclude(await this.#seekApprovals(outcome, visit));
      });
    } finally {
      progress?.close();
    }
  }

  /** Delivers the answer that a repeated request carries, and gives its run. The script is never started again. */
  async #takeAnswer(): Promise<string | undefined> {
    const { requestState, inputResponses } = this.#context.mcpReq;
    const state: unknown = requestState();
    if (typeof state !== "string") return undefined;
    const taken = await this.#gateway.rounds.take(state);
    if (taken === undefined) {
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        "No gateway issued that requestState. Nothing was approved. Find the run with `typecall runs`, and resume it.",
      );
    }
    const { run, parked } = taken;
    // Without an answer that counts, asking again in the same request could go on for ever.
    this.#round = MAX_ROUNDS;
    if (parked === undefined) return run;
    const answer = inputResponses?.[QUESTION];
    if (parked.subject.kind === "tool") {
      const address = ADDRESSES.answer(parked.subject.question);
      await this.#gateway.mailbox.send(address, isJsonObject(answer) ? answer : { action: "cancel" });
    } else {
      const decision = decisionOf(answer, {
        client: this.#clientName(),
        elapsedMs: Date.now() - parked.askedAt,
      });
      if (decision === undefined) return run;
      await record(this.#gateway.assembly.typecall.runtime, run, decision, parked.subject.calls);
    }
    this.#round = parked.round;
    return run;
  }

  /** The run pauses before anyone is asked, so it holds no worker and survives whatever becomes of the question. */
  async #seekApprovals(first: Outcome, visit: Visit): Promise<Outcome> {
    let outcome = first;
    while (outcome.result?.waiting !== undefined && this.#canAsk("form") && this.#question === undefined) {
      const { run, waiting } = outcome.result;
      if (this.#peer.era === "modern") {
        const subject = { kind: "approval", calls: waiting.map(({ id }) => id) } as const;
        if (this.#round < MAX_ROUNDS) this.#question = { run, request: approvalForm(run, waiting), subject };
        break;
      }
      const isDecided = await within(undefined, [visit.stay, visit.signal], ({ signal }) =>
        until(this.#askApproval(run, waiting), signal),
      );
      if (visit.signal?.aborted && !this.#gateway.isClosing)
        await this.#gateway.assembly.typecall.runtime.cancel(run);
      if (isDecided === undefined) return { ...outcome, remarks: [STILL_ASKING, ...outcome.remarks] };
      if (!isDecided) break;
      outcome = { ...(await this.#gateway.calls.perform("resume", { run }, visit)), remarks: first.remarks };
    }
    return outcome;
  }

  #askApproval(run: string, calls: readonly WaitingCall[]): Promise<boolean> {
    return this.#peer.questions.settle(run, calls, async (signal) => {
      const askedAt = performance.now();
      const answer = await this.#send(approvalForm(run, calls), signal);
      return decisionOf(answer, { client: this.#clientName(), elapsedMs: performance.now() - askedAt });
    });
  }

  /** Carries a tool's own question to the client. */
  async #relay(
    { id, run, request }: ToolQuestion,
    needed: AbortSignal,
    stay: AbortController,
  ): Promise<JsonObject | undefined> {
    if (!this.#canAsk(request.mode === "url" ? "url" : "form")) return { action: "decline" };
    if (this.#peer.era === "legacy") return this.#send(request, needed);
    stay.abort();
    if (this.#round >= MAX_ROUNDS) return undefined;
    this.#question = { run, request, subject: { kind: "tool", question: id } };
    // The answer comes with a later request, and goes by mail to whichever gateway drives the run.
    return new Promise(() => {});
  }

  async #send(request: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const { mcpReq } = this.#context;
    const answer: unknown = await this.#peer.server.request(
      { method: "elicitation/create", params: request },
      { signal, timeout: ANSWER_WAIT_MS, relatedRequestId: mcpReq.id },
    );
    return isJsonObject(answer) ? answer : { action: "cancel" };
  }

  async #conclude(outcome: Outcome): Promise<CallToolResult | InputRequiredResult> {
    const { rounds, calls } = this.#gateway;
    if (this.#question !== undefined) {
      const { run, request, subject } = this.#question;
      const requestState = await rounds.park(run, subject, this.#round + 1);
      const inputRequests = { [QUESTION]: { method: "elicitation/create", params: request } };
      // The request is our own form, or one that the MCP client validated when it came from a server.
      return { resultType: "input_required", inputRequests, requestState } as unknown as InputRequiredResult;
    }
    // Nobody reads the reply to a cancelled request, and a fault in listing must not cost a run its reply.
    const news = this.#context.mcpReq.signal.aborted
      ? undefined
      : await this.#peer.briefing.news(outcome.isCatalog ?? false).catch(() => undefined);
    const notes = [...describeUnsent(outcome.result?.images ?? []), ...(news === undefined ? [] : [news])];
    return toolResult(await calls.reply(outcome, notes));
  }

  /** An empty `elicitation` capability means forms. */
  #canAsk(mode: "form" | "url"): boolean {
    const { elicitation } = capabilitiesOf(this.#peer, this.#context);
    if (elicitation === undefined) return false;
    return elicitation[mode] !== undefined || (mode === "form" && elicitation.url === undefined);
  }

  #clientName(): string | undefined {
    const info =
      envelopeOf(this.#context.mcpReq)[CLIENT_INFO_META_KEY] ?? this.#peer.server.getClientVersion();
    return isJsonObject(info) && typeof info.name === "string" ? info.name : undefined;
  }

  #startProgress(): ProgressReport | undefined {
    const { mcpReq } = this.#context;
    const progressToken = mcpReq._meta?.progressToken;
    if (progressToken === undefined) return undefined;
    return new ProgressReport((progress, message) => {
      // A client that has gone needs no progress.
      mcpReq
        .notify({ method: "notifications/progress", params: { progressToken, progress, message } })
        .catch(() => {});
    }, this.#gateway.options.waitMs / BEATS_PER_WAIT);
  }
}
