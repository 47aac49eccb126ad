import type { Selectable } from "kysely";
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
  readonly #leaseMs: number;
  /** The claim by which each run is held. */
  readonly #held = new Map<string, number>();
  #timer: NodeJS.Timeout | undefined;

  constructor(store: Store<Tables>, owner: Owner, leaseMs: number) {
    this.#store = store;
    this.owner = owner;
    this.#leaseMs = leaseMs;
  }

  /** When a lease taken or renewed now ends. */
  expiry(): number {
    return Date.now() + this.#leaseMs;
  }

  isOwned({
    owner,
    lease_until,
  }: Pick<Selectable<Tables["typecall_runs"]>, "owner" | "lease_until">): boolean {
    return owner !== null && Number(lease_until) > Date.now() && !this.owner.isDead(owner);
  }

  hold(run: string, claim: number): void {
    this.#held.set(run, claim);
    if (this.#timer === undefined) this.#timer = setInterval(() => this.#renew(), this.#leaseMs / 6).unref();
  }

  /** Stops renewing a lease, and gives whether it was held by that claim. */
  drop(run: string, claim: number): boolean {
    return this.#held.get(run) === claim && this.#held.delete(run);
  }

  /** Gives up every lease. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    const ending = this.#extendTo(0);
    this.#held.clear();
    await ending;
  }

  #renew(): void {
    void this.#extendTo(this.expiry());
  }

  async #extendTo(until: number): Promise<void> {
    const runs = [...this.#held.keys()];
    if (runs.length === 0) return;
    try {
      await this.#store.query((db) =>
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
