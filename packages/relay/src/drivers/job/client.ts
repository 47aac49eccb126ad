import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { textAt } from "../fields.js";
import { Mailbox, POLL_MS } from "../mailbox.js";

/** Asks the job whose folder this is to act, and gives its answer. The job checks the call. */
export async function callJob(folder: string, call: object): Promise<string> {
  const mailbox = new Mailbox(folder);
  const id = randomUUID();
  if (existsSync(folder)) await mailbox.write(`${id}.call`, call);
  for (; existsSync(folder); await sleep(POLL_MS)) {
    const letter = await mailbox.read(`${id}.answer`);
    if (letter === undefined) continue;
    await mailbox.remove(`${id}.answer`);
    if (letter.fault !== undefined) throw new Error(`The relay's answer is unusable: ${letter.fault}.`);
    const value = textAt(letter.body, "value");
    if (value === undefined) throw new Error(textAt(letter.body, "message"));
    return value;
  }
  throw new Error("This job is over, so nothing more can be done in its name.");
}

/** Whether the owner says yes. */
export async function isApproved(folder: string, request: object): Promise<boolean> {
  return (await callJob(folder, { ...request, action: "ask_approval" })) !== "deny";
}
