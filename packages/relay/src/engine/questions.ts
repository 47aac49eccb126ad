import { canonicalJson } from "@typecall/core";
import type { Inbound } from "../ports/channel.js";
import type { Approval, ApprovalRequest } from "../ports/driver.js";
import type { Context } from "./context.js";
import { handOver } from "./handover.js";
import { post } from "./outbox.js";
import { DAY_MS, digest, jobKey, type Question, type Reader, type Writer } from "./records.js";
import { fenced, literal, visible } from "./wording.js";

const CHOICES: readonly { readonly label: string; readonly answer: Approval }[] = [
  { label: "Approve", answer: "approve" },
  { label: "Approve this tool for the run", answer: "approve-tool" },
  { label: "Deny", answer: "deny" },
];

const OUTCOMES: Readonly<Record<NonNullable<Question["answer"]>, string>> = {
  approve: "Approved",
  "approve-tool": "Approved for the run",
  deny: "Denied",
  expired: "Not answered in time",
  closed: "No longer needed",
};

/** Longer arguments come as a file, so that none is approved unseen. */
const MAX_SHOWN_CHARS = 3000;

/** The key covers the call itself, so an answer can never pass to a different call. */
export function questionKey(job: string, key: string, request: ApprovalRequest): string {
  return jobKey(job, key, request.run ?? "", request.tool, canonicalJson(request.arguments));
}

/** Whether the owner has approved this tool for the whole run. */
export async function isGranted(from: Reader, job: string, request: ApprovalRequest): Promise<boolean> {
  return (await from.get("action", grantOf(job, request))) === true;
}

function grantOf(job: string, { run = "", tool }: ApprovalRequest): string {
  return jobKey(job, "grant", run, tool);
}

export async function ask(
  context: Context,
  tx: Writer,
  key: string,
  { job, conversation, chat }: Pick<Question, "job" | "conversation" | "chat">,
  request: ApprovalRequest,
): Promise<void> {
  const json = visible(JSON.stringify(request.arguments, undefined, 2));
  const isLong = json.length > MAX_SHOWN_CHARS;
  if (isLong) {
    const file = { kind: "file", as: "document", name: "arguments.json" } as const;
    await post(context, tx, chat, file, { bytes: Buffer.from(json) });
  }
  const name = visible(request.tool.replaceAll("\n", " "));
  const tool = /^[\w.-]+$/.test(name) ? `\`${name}\`` : literal(name);
  const markdown = [
    `**Approve this call?**\n${tool}`,
    fenced(isLong ? `${json.slice(0, 1000)}…` : json, "json"),
    isLong ? "These are only the first of its arguments. The file above has them all." : "",
    literal(visible(request.note ?? "")),
  ].join("\n\n");
  const buttons = CHOICES.map(({ label }, index) => ({ label, data: `${index}:${key}` }));
  await tx.put("question", key, { job, conversation, chat, grant: grantOf(job, request) });
  await post(context, tx, chat, { kind: "text", markdown, buttons }, { question: key });
}

/** Gives an open question its answer, and wakes its job. */
export async function settle(
  context: Context,
  tx: Writer,
  key: string,
  question: Question,
  answer: NonNullable<Question["answer"]>,
): Promise<void> {
  await tx.put("question", key, { ...question, answer });
  if (question.message !== undefined)
    await post(context, tx, question.chat, {
      kind: "settle",
      message: question.message,
      label: OUTCOMES[answer],
    });
  await handOver(tx, { op: "notify", id: question.job, conversation: question.conversation });
}

/** Takes the owner's press of a button, and gives what to tell them. */
export async function takePress(
  context: Context,
  tx: Writer,
  { data, message }: Extract<Inbound, { kind: "press" }>,
): Promise<string> {
  const [, index, key = ""] = /^(\d):([\w-]+)$/.exec(data) ?? [];
  const choice = CHOICES[Number(index)];
  const question = await tx.get("question", key);
  if (choice === undefined || question === undefined) return "That question is closed.";
  if (question.answer !== undefined) return `That question is closed: ${OUTCOMES[question.answer]}.`;

  await settle(context, tx, key, { ...question, message }, choice.answer);
  if (choice.answer === "approve-tool") {
    await tx.put("action", question.grant, true);
    for (const other of await openQuestions(tx, question.job))
      if (other.value.grant === question.grant)
        await settle(context, tx, other.key, other.value, choice.answer);
  }
  return OUTCOMES[choice.answer];
}

export async function openQuestions(
  from: Reader,
  job: string,
): Promise<readonly { readonly key: string; readonly value: Question }[]> {
  const questions = await from.list("question", { prefix: digest(job) });
  return questions.filter(({ value }) => value.answer === undefined);
}

/** Closes a job's questions. They are kept for a while, to explain a late press. */
export async function closeQuestions(context: Context, tx: Writer, job: string): Promise<void> {
  for (const { key, value } of await tx.list("question", { prefix: digest(job) })) {
    if (value.answer === undefined) await settle(context, tx, key, value, "closed");
    await tx.put("question", key, { ...value, answer: value.answer ?? "closed" }, 7 * DAY_MS);
  }
}
