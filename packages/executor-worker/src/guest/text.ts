import { ask, defineClasses } from "./host.js";

type Decoded = { readonly encoding: string; readonly text: string };

function encode(text: string): Uint8Array {
  return Uint8Array.fromBase64(ask("encode", text));
}

class TextEncoder {
  get encoding(): string {
    return "utf-8";
  }

  encode(input: unknown = ""): Uint8Array {
    return encode(String(input));
  }

  encodeInto(input: string, target: Uint8Array): { read: number; written: number } {
    const bytes = encode(input);
    let written = Math.min(bytes.length, target.length);
    while (((bytes[written] ?? 0) & 0xc0) === 0x80) written--;
    const fitting = bytes.subarray(0, written);
    target.set(fitting);
    return { read: new TextDecoder("utf-8", { ignoreBOM: true }).decode(fitting).length, written };
  }
}

function bytesOf(input: unknown): Uint8Array {
  if (input === undefined) return new Uint8Array();
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  throw new TypeError("TextDecoder takes an ArrayBuffer or a view of one, such as a Uint8Array.");
}

class TextDecoder {
  declare readonly encoding: string;
  declare readonly fatal: boolean;
  declare readonly ignoreBOM: boolean;
  /** The worker keeps no state, so a stream is decoded again from its last known boundary. */
  #held = new Uint8Array();
  #givenChars = 0;

  constructor(
    label: unknown = "utf-8",
    options?: { readonly fatal?: unknown; readonly ignoreBOM?: unknown },
  ) {
    Object.defineProperties(this, {
      encoding: { value: ask<Decoded>("decode", String(label), "").encoding },
      fatal: { value: Boolean(options?.fatal) },
      ignoreBOM: { value: Boolean(options?.ignoreBOM) },
    });
  }

  decode(input?: unknown, options?: { readonly stream?: unknown }): string {
    const chunk = bytesOf(input);
    const bytes = new Uint8Array(this.#held.length + chunk.length);
    bytes.set(this.#held);
    bytes.set(chunk, this.#held.length);
    const skipped = this.#givenChars;
    this.#held = new Uint8Array();
    this.#givenChars = 0;
    const text = this.#decode(bytes, Boolean(options?.stream));
    if (options?.stream) {
      // In UTF-8, an ASCII byte is always a whole character.
      const boundary = this.encoding === "utf-8" ? bytes.findLastIndex((byte) => byte < 0x80) : 0;
      this.#held = bytes.slice(Math.max(boundary, 0));
      this.#givenChars = boundary > 0 ? this.#decode(this.#held, true).length : text.length;
    }
    return text.slice(skipped);
  }

  #decode(bytes: Uint8Array, stream: boolean): string {
    return ask<Decoded>("decode", this.encoding, bytes.toBase64(), this.fatal, this.ignoreBOM, stream).text;
  }
}

/** Defines `TextEncoder` and `TextDecoder`. The worker's own classes do the work. */
export function installText(): void {
  defineClasses({ TextEncoder, TextDecoder });
}
