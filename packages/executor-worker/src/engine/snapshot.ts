import { createHash } from "node:crypto";
import { deflateRawSync, inflateRawSync } from "node:zlib";

const MAGIC = Buffer.from("TCQJ\u0001", "latin1");
const DIGEST_BYTES = 32;

/** The digest covers the engine's name, because a heap means nothing to another build. */
function digest(engine: string, body: Uint8Array): Buffer {
  return createHash("sha256").update(engine).update(body).digest();
}

/** A session's stored form: `TCQJ`, a version byte, a SHA-256 and the deflated heap difference. */
export function writeSnapshot(engine: string, diff: Int32Array): Uint8Array {
  const body = deflateRawSync(diff, { level: 1 });
  return new Uint8Array(Buffer.concat([MAGIC, digest(engine, body), body]));
}

/** Gives `undefined` for a snapshot that is damaged or comes from another engine. */
export function readSnapshot(engine: string, snapshot: Uint8Array): Int32Array | undefined {
  const bodyAt = MAGIC.length + DIGEST_BYTES;
  const body = snapshot.subarray(bodyAt);
  if (!Buffer.concat([MAGIC, digest(engine, body)]).equals(snapshot.subarray(0, bodyAt))) return undefined;
  return new Int32Array(new Uint8Array(inflateRawSync(body)).buffer);
}
