import { randomUUID } from "node:crypto";
import { TypecallError } from "@typecall/core";
import { pause } from "../bell.js";
import type { Delivery, Outbound } from "../ports/channel.js";
import type { Context } from "./context.js";
import { DAY_MS, type Letter, type Writer } from "./records.js";
import type { Term } from "./term.js";
import { literal } from "./wording.js";

const KEEP_MS = 7 * DAY_MS;
/** Longer text would flood the chat, so it goes as a file. */
const MAX_TEXT_CHARS = 60_000;
/** How long a send may go on once the relay is closing. Cutting it off leaves its fate unknown. */
const CLOSING_GRACE_MS = 5000;
/** The fault that lost a message often meets its notice too. These tries span about two minutes. */
const NOTICE_SPARES = 10;

interface PostOptions {
  readonly bytes?: Uint8Array;
  readonly question?: string;
  readonly isNotice?: boolean;
}

/** Puts a message at the end of the outbox. Throws, having stored nothing, if the channel cannot send it. */
export async function post(
  context: Context,
  tx: Writer,
  chat: string,
  outbound: Outbound,
  { bytes, question, isNotice = false }: PostOptions = {},
): Promise<void> {
  if (outbound.kind === "text" && outbound.markdown.length > MAX_TEXT_CHARS && question === undefined) {
    const caption = "This was too long for the chat.";
    const file = { kind: "file", as: "document", name: "message.md", caption } as const;
    return post(context, tx, chat, file, { bytes: Buffer.from(outbound.markdown) });
  }
  const parts = context.channel.split(outbound);
  const isEdit = outbound.kind === "reaction" || outbound.kind === "settle";
  for (const [index, part] of parts.entries()) {
    const key = randomUUID();
    const hasBlob = bytes !== undefined && index === 0;
    const hasButtons = question !== undefined && index === parts.length - 1;
    if (hasBlob) await tx.put("blob", key, Buffer.from(bytes).toString("base64"), 2 * KEEP_MS);
    const letter: Letter = {
      chat,
      part,
      isMinor: isNotice || isEdit,
      // A question can be answered only once, and a lost one would hold up its job.
      spares: isNotice ? NOTICE_SPARES : isEdit || hasButtons ? 3 : 0,
      ...(hasBlob && { blob: key }),
      ...(hasButtons && { question }),
    };
    await tx.put("outbox", key, letter, KEEP_MS);
  }
}

export function say(context: Context, tx: Writer, chat: string, markdown: string): Promise<void> {
  return post(context, tx, chat, { kind: "text", markdown });
}

/** Sends again what was refused or may be lost, and gives how many letters that was. */
export async function resend(tx: Writer): Promise<number> {
  const letters = await tx.list("undelivered");
  for (const { key, value } of letters) {
    await tx.delete("undelivered", key);
    await tx.put("outbox", key, value, KEEP_MS);
  }
  return letters.length;
}

async function record(context: Context, tx: Writer, key: string, delivery: Delivery): Promise<void> {
  const stored = await tx.get("outbox", key);
  if (stored === undefined) return;
  const letter = { ...stored, isSending: false };
  if (delivery.status === "retry") return tx.put("outbox", key, letter, KEEP_MS);
  if (delivery.status === "unknown" && letter.spares > 0)
    return tx.put("outbox", key, { ...letter, spares: letter.spares - 1 }, KEEP_MS);

  await tx.delete("outbox", key);
  if (delivery.status === "sent") {
    if (letter.blob !== undefined) await tx.delete("blob", letter.blob);
    if (letter.question === undefined || delivery.message === undefined) return;
    const question = await tx.get("question", letter.question);
    if (question !== undefined && question.answer === undefined)
      await tx.put("question", letter.question, { ...question, message: delivery.message });
    return;
  }
  const isUnknown = delivery.status === "unknown";
  context.log("warn", `A message ${isUnknown ? "may not have arrived" : "was refused"}: ${delivery.reason}`);
  if (letter.isMinor) return;
  await tx.put("undelivered", key, letter, DAY_MS);
  const markdown = isUnknown
    ? "One of my last messages may not have reached you. If something is missing, send /resend."
    : `One of my messages could not be sent. ${literal(delivery.reason)} Send /resend to try again.`;
  await post(context, tx, letter.chat, { kind: "text", markdown }, { isNotice: true });
}

async function attempt(context: Context, key: string, term: Term): Promise<Delivery | undefined> {
  const closing = term.signal;
  const taken = await context.write(async (tx) => {
    await term.confirm(tx);
    const letter = await tx.get("outbox", key);
    if (letter === undefined) return undefined;
    await tx.put("outbox", key, { ...letter, isSending: true }, KEEP_MS);
    return { letter, blob: letter.blob === undefined ? undefined : await tx.get("blob", letter.blob) };
  });
  if (taken === undefined) return undefined;
  const { letter, blob } = taken;
  if (letter.isSending) return { status: "unknown", reason: "The relay stopped while sending it." };

  const request = new AbortController();
  const onClosing = (): void => void pause(CLOSING_GRACE_MS, request.signal).then(() => request.abort());
  if (closing.aborted) onClosing();
  closing.addEventListener("abort", onClosing, { signal: request.signal });
  try {
    const bytes = blob === undefined ? undefined : Buffer.from(blob, "base64");
    return await context.channel.send(letter.chat, letter.part, bytes, request.signal);
  } finally {
    request.abort();
  }
}

/** Sends the outbox in order, one letter at a time, until the term ends. */
export function deliver(context: Context, term: Term): Promise<void> {
  const { signal } = term;
  // Outlives a step, so that a fault of the store does not turn a known fate into an unknown one.
  let unrecorded: { readonly key: string; readonly delivery: Delivery } | undefined;
  return context.repeat("Sending", signal, async () => {
    if (unrecorded === undefined) {
      const [next] = await context.read.list("outbox", { limit: 1 });
      if (next === undefined) return context.bells.outbox.wait(context.pollMs, signal);
      const delivery = await attempt(context, next.key, term);
      if (delivery === undefined) return;
      unrecorded = { key: next.key, delivery };
    }
    const { key, delivery } = unrecorded;
    const goesAgain = await context.write(async (tx) => {
      await record(context, tx, key, delivery);
      return (await tx.get("outbox", key)) !== undefined;
    });
    unrecorded = undefined;
    if (delivery.status === "retry") await pause(delivery.afterMs ?? 0, signal);
    else if (delivery.status === "sent" || !goesAgain) return;
    // Failing the step spaces the tries out, so that a short outage does not use up the spares.
    throw new TypecallError("not_sent", delivery.reason);
  });
}
