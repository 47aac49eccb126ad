function isContinuation(byte: number | undefined): boolean {
  return byte !== undefined && (byte & 0xc0) === 0x80;
}

/** Keeps the first and the last bytes of a stream. */
export class BoundedOutput {
  readonly #halfBytes: number;
  readonly #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #tailBytes = 0;
  #totalBytes = 0;

  constructor(maxBytes: number) {
    this.#halfBytes = Math.floor(maxBytes / 2);
  }

  get isTruncated(): boolean {
    return this.#totalBytes > 2 * this.#halfBytes;
  }

  add(chunk: Buffer): void {
    // One byte more than the head's share shows whether the cut falls within a character.
    const room = Math.max(0, this.#halfBytes + 1 - this.#totalBytes);
    this.#totalBytes += chunk.length;
    if (room > 0) this.#head.push(chunk.subarray(0, room));
    if (room >= chunk.length) return;
    this.#tail.push(chunk.subarray(room));
    this.#tailBytes += chunk.length - room;
    if (this.#tailBytes <= 4 * this.#halfBytes) return;
    this.#tail = [Buffer.concat(this.#tail).subarray(-this.#halfBytes)];
    this.#tailBytes = this.#halfBytes;
  }

  /** The text, with a marker in place of what was left out. No cut splits a character. */
  text(): string {
    const kept = Buffer.concat([...this.#head, ...this.#tail]);
    if (!this.isTruncated) return kept.toString();
    let end = this.#halfBytes;
    for (let steps = 0; steps < 3 && isContinuation(kept[end]); steps++) end--;
    let start = kept.length - this.#halfBytes;
    for (let steps = 0; steps < 3 && isContinuation(kept[start]); steps++) start++;
    const leftOut = this.#totalBytes - end - (kept.length - start);
    return `${kept.toString("utf8", 0, end)}\n[${leftOut} bytes left out]\n${kept.toString("utf8", start)}`;
  }
}
