// A conversation that may run on any machine takes its latest attachments along.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Claim } from "./claim.js";
import { take } from "./plan.js";
import type { Carried, Reader, Writer } from "./records.js";

const MAX_CARRIED = 20;

async function carriedBy({ job }: Claim, from: Reader): Promise<readonly Carried[]> {
  const luggage = await from.get("luggage", job.conversation);
  return luggage?.epoch === job.epoch ? luggage.files : [];
}

/** Notes a turn's attachments. All of them are kept for that turn, however many they are. */
export async function pack(claim: Claim, tx: Writer, added: readonly Carried[]): Promise<void> {
  if (added.length === 0) return;
  const earlier = (await carriedBy(claim, tx)).filter(
    ({ path }) => !added.some((each) => each.path === path),
  );
  const files = [...earlier, ...added].slice(-Math.max(MAX_CARRIED, added.length));
  await tx.put("luggage", claim.job.conversation, { epoch: claim.job.epoch, files });
}

/** Fetches the conversation's attachments that this machine lacks. */
export async function unpack(claim: Claim, workspace: string): Promise<void> {
  const { context, job } = claim;
  if (context.options.placement === undefined) return;
  const files = await carriedBy(claim, context.read);
  for (const { path, file } of files) {
    if (existsSync(join(workspace, path))) continue;
    const taken = await take(claim, workspace, file, true);
    if (typeof taken !== "string") continue;
    // Otherwise a file that is gone for good would delay every later turn.
    context.log("warn", `The attachment ${path} is missing on this machine: ${taken}`);
    await claim.write(async (tx) => {
      const left = (await carriedBy(claim, tx)).filter((each) => each.path !== path);
      await tx.put("luggage", job.conversation, { epoch: job.epoch, files: left });
    });
  }
  // The conversation stays here from now on, so a file that is moved or deleted must not come back.
  if (files.length > 0 && context.options.placement !== "anywhere")
    await claim.write((tx) => tx.delete("luggage", job.conversation));
}
