import { createHmac, randomBytes, randomUUID, timingSafeEqual } from "node:crypto";
import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { canonicalJson, isJsonObject, type Json } from "@typecall/core";
import { field } from "../fields.js";

/** Marks the sessions that this host gave out, so that the relay cannot name any other of the user's. */
export interface Seal {
  close(session: Json): Json;
  /** Gives undefined unless `close` made this. */
  open(sealed: Json): Json | undefined;
}

async function keyIn(folder: string): Promise<Buffer> {
  const path = join(folder, "host-key-v1");
  const draft = `${path}.${randomUUID()}`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(draft, randomBytes(32), { mode: 0o600, flush: true });
  try {
    await link(draft, path);
  } catch (error) {
    if (field(error, "code") !== "EEXIST") throw error;
  } finally {
    await rm(draft);
  }
  return readFile(path);
}

/** A seal for one driver's sessions, with a key that is made once and kept in `folder`. */
export async function loadSeal(folder: string, driver: string): Promise<Seal> {
  const key = await keyIn(folder);
  const sign = (session: Json): string =>
    createHmac("sha256", key)
      .update(canonicalJson([driver, session]))
      .digest("hex");
  return {
    close: (session) => ({ version: 1, session, seal: sign(session) }),
    open(sealed) {
      if (!isJsonObject(sealed) || sealed.session === undefined || typeof sealed.seal !== "string")
        return undefined;
      const [given, right] = [Buffer.from(sealed.seal), Buffer.from(sign(sealed.session))];
      return given.length === right.length && timingSafeEqual(given, right) ? sealed.session : undefined;
    },
  };
}
