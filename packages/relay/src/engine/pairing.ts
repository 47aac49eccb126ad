import { randomInt } from "node:crypto";
import type { Context } from "./context.js";
import { say } from "./outbox.js";
import { digest, type InboundMessage, type Writer } from "./records.js";

/** Has no two characters that look alike. Twelve of them hold 59 bits. */
const ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789";
const VALID_MS = 3_600_000;
const TRIES_EACH = 5;
const TRIES_IN_ALL = 100;

/** Makes a code, which replaces any earlier one, unless there is an owner. Only its hash is stored. */
export function offerPairing(context: Context): Promise<string | undefined> {
  return context.write(async (tx) => {
    if ((await context.owner(tx)) !== undefined) return undefined;
    const code = Array.from({ length: 12 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
    await tx.put("pairing", context.channel.name, {
      hash: digest(code),
      until: Date.now() + VALID_MS,
      wrong: [],
    });
    return code.replace(/(....)(?=.)/g, "$1-");
  });
}

/** Makes the sender the owner if the message is the code. Anyone else gets no answer. */
export async function tryPairing(context: Context, tx: Writer, message: InboundMessage): Promise<void> {
  const { name } = context.channel;
  const { sender, chat, text } = message;
  const code = text
    .replace(/^\s*\/(start|pair)(@\w+)?\s/i, "")
    .replace(/[\s-]/g, "")
    .toUpperCase();
  const pairing = await tx.get("pairing", name);
  if (pairing === undefined || !/^[A-Z\d]{12}$/.test(code) || !(await tx.isNew(message.id))) return;

  const tries = pairing.wrong.filter((id) => id === sender).length;
  const refusal = `A pairing code from ${name} user ${sender} was refused`;
  if (tries >= TRIES_EACH || pairing.wrong.length >= TRIES_IN_ALL || Date.now() > pairing.until) {
    context.log("warn", `${refusal}: it is too late, or too many were wrong. Restart for a new code.`);
  } else if (digest(code) !== pairing.hash) {
    await tx.put("pairing", name, { ...pairing, wrong: [...pairing.wrong, sender] });
    context.log("warn", `${refusal}: it is wrong.`);
  } else {
    await tx.delete("pairing", name);
    await tx.put("owner", name, sender);
    await say(context, tx, chat, "Paired. From now on I listen only to you. Send a message, or /help.");
    context.log("info", `Paired with ${name} user ${sender}.`);
  }
}
