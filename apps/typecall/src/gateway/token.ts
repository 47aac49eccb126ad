import { createHash, randomBytes, randomUUID, timingSafeEqual } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, TypecallError } from "@typecall/core";
import type { Host } from "../config/host.js";

/** What an HTTP header can carry after `Bearer`. */
const TOKEN = /^[\x21-\x7e]+$/;

/** A link appears whole or not at all and never replaces a file, so gateways that start together agree. */
async function create(folder: string, file: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, `${randomBytes(32).toString("base64url")}\n`, { mode: 0o600, flush: true });
    await link(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    await rm(draft, { force: true });
  }
}

/** `$TYPECALL_TOKEN`, or else the token in the state folder, made on first use. Throws `config_invalid`. */
export async function loadToken({ env, home }: Host): Promise<{ token: string; file?: string }> {
  const given = env.TYPECALL_TOKEN?.trim();
  if (given) {
    if (TOKEN.test(given)) return { token: given };
    throw new TypecallError(
      "config_invalid",
      "TYPECALL_TOKEN must be printable ASCII without spaces. Change it, or unset it to have one made.",
    );
  }
  const file = join(home, "gateway-token");
  try {
    if (!existsSync(file)) await create(home, file);
    await chmod(file, 0o600);
    const token = (await readFile(file, "utf8")).trim();
    if (!TOKEN.test(token)) throw new Error("it holds no token");
    return { token, file };
  } catch (cause) {
    throw new TypecallError(
      "config_invalid",
      `The token file ${file} cannot be used: ${messageOf(cause)}. Delete it to have a new one made, or set TYPECALL_TOKEN.`,
      { cause },
    );
  }
}

/** Whether an `Authorization` header carries `token`. Comparing digests hides the token's length too. */
export function carriesToken(header: string | undefined, token: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(/^Bearer +(\S+)$/i.exec(header ?? "")?.[1] ?? ""), digest(token));
}
