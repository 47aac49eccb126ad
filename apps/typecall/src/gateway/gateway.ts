import type { ReplyAdvice } from "@typecall/core";
import type { Assembly } from "../assembly.js";
import { Calls } from "./calls.js";
import { Rounds } from "./rounds.js";

/** Several clients give up on a call after 60 s. */
export const DEFAULT_WAIT_MS = 50_000;
const WARM_DELAY_MS = 50;

/** How a gateway behaves. */
export interface GatewayOptions {
  readonly version: string;
  /** How long a request waits for its run before it replies `running`. */
  readonly waitMs: number;
  readonly advice: Partial<ReplyAdvice>;
  /** Told of faults that no client hears of. */
  readonly onError: (error: Error) => void;
}

/** What all the connections and requests of one process share. */
export class Gateway {
  readonly assembly: Assembly;
  readonly options: GatewayOptions;
  readonly calls: Calls;
  readonly rounds: Rounds = new Rounds();
  #isClosing = false;
  #warming: NodeJS.Timeout | undefined;

  constructor(assembly: Assembly, options: GatewayOptions) {
    this.assembly = assembly;
    this.options = options;
    this.calls = new Calls(assembly.typecall, options.advice);
  }

  /** Set from the start of a shutdown. A request that ends after that was not cancelled by anyone. */
  get isClosing(): boolean {
    return this.#isClosing;
  }

  /** Loads the checker, a worker and the store once the reply in hand has gone, so that the first script is quick. */
  warmSoon(): void {
    this.#warming ??= setTimeout(() => this.assembly.warm(), WARM_DELAY_MS);
  }

  /** Aborts and records the runs that are going, keeps the paused ones, and ends every child. */
  close(): Promise<void> {
    this.#isClosing = true;
    clearTimeout(this.#warming);
    return this.assembly.typecall.close();
  }
}

/** A transport that is serving. */
export interface Serving {
  /** Resolves when the client has gone for good, as when it closes stdin. */
  readonly ended: Promise<void>;
  /** Closes the transport and the gateway. */
  close(): Promise<void>;
}
