import type { AnswerEntry } from "../journal/entry.js";
import { canonicalJson, parseJson } from "../json.js";
import type { World } from "../ports/executor.js";
import { outcomeOf } from "../run/call-records.js";
import { type Exchange, isCall, type Ledger } from "../run/ledger.js";

/** An earlier attempt's request that stands in for a new one. */
export interface Precedent {
  readonly run: string;
  /** Missing if it was a write that was sent and never answered. */
  readonly answer: AnswerEntry | undefined;
  /** Whether `answer` is the raw result. */
  readonly raw: boolean;
  /** Orders precedents as the latest attempt saw their answers. */
  readonly rank: number;
}

/** What makes two requests the same, or `undefined` for one that is never reused. */
function keyOf(exchange: Exchange, ledger: Ledger): string | undefined {
  const { request, target } = exchange;
  if (request.kind === "call") {
    return target && canonicalJson(["call", target.tool.server, target.tool.name, parseJson(request.args)]);
  }
  if (request.kind !== "read-state" && request.kind !== "replace-state") return undefined;
  const owner = ledger.exchanges.get(request.within)?.target?.tool.name ?? null;
  return canonicalJson([
    request.kind,
    owner,
    request.kind === "read-state" ? null : parseJson(request.state),
  ]);
}

function isWrite({ request, target }: Exchange): boolean {
  return request.kind === "replace-state" || target?.write === true;
}

/** Whether a later attempt must not, or need not, do this again. */
function setsPrecedent(exchange: Exchange): boolean {
  if (exchange.answer?.answer.kind === "value") return true;
  if (!isCall(exchange)) return exchange.sent !== undefined;
  return isWrite(exchange) && outcomeOf(exchange, false).outcome === "unknown";
}

/** The finished requests of a run's earlier attempts, matched to its own by occurrence. */
export class Attempts {
  /** The seed, clock readings, locale and time zone of the latest attempt that ran. */
  readonly world: World | undefined;
  readonly #precedents = new Map<string, Precedent[]>();
  readonly #own: Ledger;
  #hasWritten = false;

  /** `earlier` is oldest first. `own` is the run's ledger, which is not empty if it is being resumed. */
  constructor(earlier: readonly { readonly run: string; readonly ledger: Ledger }[], own: Ledger) {
    this.#own = own;
    let firstRank = 0;
    for (const { run, ledger } of earlier) {
      if (ledger.start === undefined) continue;
      this.world = { ...ledger.start.world, clock: ledger.clock };
      firstRank -= ledger.answers.length;
      this.#overlay(run, ledger, firstRank);
    }
    if (earlier.length === 0) return;
    for (const exchange of own.exchanges.values()) {
      if (exchange.answer?.reused) this.#precedents.get(keyOf(exchange, own) ?? "")?.shift();
      else if (exchange.sent && isWrite(exchange)) this.#hasWritten = true;
    }
  }

  /** The precedent for a request of this run, if it has one. Each is given once. */
  take(exchange: Exchange): Precedent | undefined {
    const write = isWrite(exchange);
    if (this.#precedents.size === 0 || (this.#hasWritten && !write)) return undefined;
    const precedent = this.#precedents.get(keyOf(exchange, this.#own) ?? "")?.shift();
    if (write && precedent === undefined) this.#hasWritten = true;
    return precedent;
  }

  /**
   * An attempt takes its predecessors' occurrences in order before it sends any, so its nth is their nth.
   * Laying it over them keeps what it never reached, and prefers the reads that its own writes were built on.
   */
  #overlay(run: string, ledger: Ledger, firstRank: number): void {
    const places = new Map(ledger.answers.map(({ id }, place) => [id, place]));
    const occurrences = new Map<string, number>();
    for (const exchange of ledger.exchanges.values()) {
      const key = setsPrecedent(exchange) ? keyOf(exchange, ledger) : undefined;
      if (key === undefined) continue;
      const index = occurrences.get(key) ?? 0;
      occurrences.set(key, index + 1);
      const known = this.#precedents.get(key) ?? [];
      this.#precedents.set(key, known);

      const answer = exchange.answer?.answer.kind === "value" ? exchange.answer : undefined;
      // The first attempt may have had a late answer to what this one only knew as unknown.
      if (answer === undefined && known[index] !== undefined) continue;
      const raw = isCall(exchange) && exchange.request.raw;
      known[index] = { run, answer, raw, rank: firstRank + (places.get(exchange.id) ?? 0) };
    }
  }
}
