import type { RawBuilder, Selectable } from "kysely";
import type { Store } from "./store.js";
import type { Tables } from "./tables.js";

/** The process that owns runs through a journal. */
export interface Owner {
  /** Names this process among all that ever use the store. */
  readonly id: string;
  /** Whether the process with another id has surely ended. Its runs can then be taken over at once. */
  isDead(id: string): boolean;
}

/** Keeps a process's hold on its runs fresh, and judges other holds. */
export class Leases {
  readonly owner: Owner;
  readonly #store: Store<Tables>;
  /** The claim by which each run is held. */
  readonly #held = new Map<string, number>();
  #timer: NodeJS.Timeout | undefined;
  #renewing: Promise<void> | undefined;

  constructor(store: Store<Tables>, owner: Owner) {
    this.#store = store;
    this.owner = owner;
  }

  /** When a lease taken or renewed now ends. */
  expiry(): RawBuilder<number> {
    return this.#store.now(this.#store.leaseMs);
  }

  /** `now` is the store's time when the row was read. */
  isOwned(
    row: Pick<Selectable<Tables["typecall_runs"]>, "owner" | "lease_until"> & { now: number },
  ): boolean {
    return row.owner !== null && Number(row.lease_until) > Number(row.now) && !this.owner.isDead(row.owner);
  }

  hold(run: string, claim: number): void {
    this.#held.set(run, claim);
    this.#timer ??= setInterval(() => this.#renew(), this.#store.leaseMs / 6).unref();
  }

  /** Stops renewing a lease, and gives whether it was held by that claim. */
  drop(run: string, claim: number): boolean {
    return this.#held.get(run) === claim && this.#held.delete(run);
  }

  /** Gives up every lease. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    // On another connection, it could land after the end.
    await this.#renewing;
    const ending = this.#extendTo(0);
    this.#held.clear();
    await ending;
  }

  #renew(): void {
    this.#renewing ??= this.#extendTo(this.expiry()).then(() => {
      this.#renewing = undefined;
    });
  }

  async #extendTo(until: RawBuilder<number> | number): Promise<void> {
    const runs = [...this.#held.keys()];
    if (runs.length === 0) return;
    try {
      await this.#store.poll((db) =>
        db
          .updateTable("typecall_runs")
          .set({ lease_until: until })
          .where("id", "in", runs)
          .where("owner", "=", this.owner.id)
          .execute(),
      );
    } catch {
      // The lease runs out by itself, and the fence on every commit keeps that safe.
    }
  }
}
