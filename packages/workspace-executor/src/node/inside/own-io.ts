/** How long a script that has returned waits for I/O that it did not await. */
export const GRACE_MS = 5000;
/** Work in Node's thread pool is not listed anywhere, so a process must look calm for this long. */
const CALM_MS = 100;
/** These wait for others, for ever. */
const LISTENERS = new Set(["TCPServerWrap", "TCPSocketServer", "FSEventWrap", "StatWatcher", "UDPWrap"]);

function countWork(): number {
  return process.getActiveResourcesInfo().filter((kind) => !LISTENERS.has(kind) && kind !== "Immediate")
    .length;
}

/** Tells whether one job's files, sockets and child processes may still wake it. */
export class OwnIo {
  /** Set while Node's event loop has run out of work, which is the only proof that nothing can happen. */
  isDrained = false;
  /** The script has returned, and waits only for this. */
  isLingering = false;
  /** Some was seen after the script had returned, so its value may have changed. */
  hasWorked = false;
  /** The grace period ended with work still going. */
  wasCutShort = false;
  /** What the session's earlier scripts left open. */
  readonly #before = countWork();
  #returnedAtMs: number | undefined;
  #workedAtMs = 0;

  /** A request or an answer starts the grace period anew. */
  touch(): void {
    this.#returnedAtMs = undefined;
  }

  isBusy(hasReturned: boolean): boolean {
    if (this.isDrained || !hasReturned) return !this.isDrained;
    const nowMs = performance.now();
    const isWorking = countWork() > this.#before;
    if (isWorking || this.#returnedAtMs === undefined) this.#workedAtMs = nowMs;
    this.#returnedAtMs ??= nowMs;
    this.wasCutShort = isWorking && nowMs - this.#returnedAtMs >= GRACE_MS;
    this.isLingering = !this.wasCutShort && nowMs - this.#workedAtMs < CALM_MS;
    this.hasWorked ||= isWorking && this.isLingering;
    return this.isLingering;
  }
}
