/** Remembers up to `size` results of a costly function, forgetting the oldest first. */
export class Cache<Key, Value> {
  readonly #size: number;
  readonly #values = new Map<Key, Value>();

  constructor(size: number) {
    this.#size = size;
  }

  get(key: Key, make: () => Value): Value {
    const known = this.#values.get(key);
    if (known !== undefined) return known;
    const value = make();
    for (const oldest of this.#values.keys()) {
      if (this.#values.size < this.#size) break;
      this.#values.delete(oldest);
    }
    this.#values.set(key, value);
    return value;
  }
}
