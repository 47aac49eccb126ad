import { createHash } from "node:crypto";
import type { Json } from "@typecall/core";
import type { Inbound, RemoteFile } from "../ports/channel.js";
import type { Approval, Attachment } from "../ports/driver.js";
import type { RecordReader, RecordWriter } from "../ports/store.js";
import type { Submission, Work } from "../ports/trigger.js";

export const DAY_MS = 24 * 3_600_000;

export type InboundMessage = Extract<Inbound, { kind: "message" }>;

/** The small part of an unfinished job. The job is over once this record is gone. */
export type OpenJob = {
  readonly conversation: string;
  readonly chat: string;
  /** The conversation's epoch when the job was made. */
  readonly epoch: number;
  readonly timeoutMs: number;
  /** The machine that it needs, once that is known. */
  readonly machine?: string;
  /** The attempt that may change the job. A newer attempt replaces it, which fences off the older. */
  readonly claim?: string;
  /** The queue's number for that attempt. */
  readonly attempt?: number;
  /** How often its driver or script has been started. */
  readonly starts: number;
  /** The driver that the relay had when it first started. No other can continue its turn. */
  readonly driver?: string;
  readonly actions: number;
};

/** What asked for a job. */
export type Cause =
  | { readonly kind: "messages"; readonly messages: readonly InboundMessage[] }
  | { readonly kind: "trigger"; readonly trigger: string; readonly submission: Submission };

/** What a job does, fixed when it first starts. */
export type Plan = { readonly work: Work; readonly attachments: readonly Attachment[] };

/** An attachment that any machine can fetch again. */
export type Carried = { readonly path: string; readonly file: RemoteFile };

/** A request to the queue, stored with the change that calls for it. */
export type Handover = {
  readonly op: "enqueue" | "cancel" | "notify";
  readonly id: string;
  readonly conversation: string;
};

/** One request to the channel. */
export type Letter = {
  readonly chat: string;
  readonly part: Json;
  /** The key of its file's content. */
  readonly blob?: string;
  /** The key of the question whose buttons it holds. */
  readonly question?: string;
  /** Whether the owner need not hear that it failed. */
  readonly isMinor: boolean;
  /** How often it may go again when its fate is unknown. Zero unless a copy does no harm. */
  readonly spares: number;
  /** Set before each attempt, so that a crash leaves its fate unknown rather than unsent. */
  readonly isSending?: boolean;
};

export type Question = {
  readonly job: string;
  readonly conversation: string;
  readonly chat: string;
  /** What `approve-tool` grants. */
  readonly grant: string;
  /** The message with its buttons, once known. */
  readonly message?: string;
  readonly answer?: Approval | "expired" | "closed";
};

/** Every kind of record, with its value. A change here needs a new step in the store's migrations. */
interface Kinds {
  /** By channel. */
  cursor: Json;
  owner: string;
  /** Names the present leader's time in office. */
  term: string;
  pairing: { readonly hash: string; readonly until: number; readonly wrong: readonly string[] };
  /** Ids of events, jobs and notices that must not be taken twice. */
  seen: true;
  /** Messages that wait for their burst to end. */
  inbox: InboundMessage;
  /** By job. */
  open: OpenJob;
  cause: Cause;
  plan: Plan;
  checkpoint: Json;
  /** By {@link jobKey}. */
  action: true;
  question: Question;
  handover: Handover;
  /** By conversation: how often it has been started afresh. */
  epoch: number;
  session: { readonly epoch: number; readonly value: Json };
  /** By conversation: the machine that it stays on, or the attachments that follow it about. */
  home: { readonly epoch: number; readonly machine: string };
  luggage: { readonly epoch: number; readonly files: readonly Carried[] };
  /** By machine: a value that keeps changing while a worker runs there. */
  pulse: string;
  outbox: Letter;
  /** Letters that were refused or may be lost, kept for `/resend`. */
  undelivered: Letter;
  /** Base64. */
  blob: string;
  trigger: Json;
}

/** Reads records with their types. The store checks that a value is what was written, hence the casts. */
export class Reader {
  readonly #records: RecordReader;

  constructor(records: RecordReader) {
    this.#records = records;
  }

  get<Kind extends keyof Kinds>(kind: Kind, key: string): Promise<Kinds[Kind] | undefined> {
    return this.#records.get(kind, key) as Promise<Kinds[Kind] | undefined>;
  }

  list<Kind extends keyof Kinds>(
    kind: Kind,
    options?: Parameters<RecordReader["list"]>[1],
  ): Promise<readonly { readonly key: string; readonly value: Kinds[Kind] }[]> {
    return this.#records.list(kind, options) as Promise<{ key: string; value: Kinds[Kind] }[]>;
  }
}

/** One transaction. */
export class Writer extends Reader {
  readonly #records: RecordWriter;
  /** The kinds that it has put, so that the loops which wait for them can be woken. */
  readonly touched = new Set<keyof Kinds>();

  constructor(records: RecordWriter) {
    super(records);
    this.#records = records;
  }

  put<Kind extends keyof Kinds>(kind: Kind, key: string, value: Kinds[Kind], keepMs?: number): Promise<void> {
    this.touched.add(kind);
    return this.#records.put(kind, key, value, keepMs);
  }

  delete(kind: keyof Kinds, key: string): Promise<void> {
    return this.#records.delete(kind, key);
  }

  /** Gives true only the first time in 30 days that it is asked about `id`. */
  async isNew(id: string): Promise<boolean> {
    const key = digest(id);
    if (await this.get("seen", key)) return false;
    await this.put("seen", key, true, 30 * DAY_MS);
    return true;
  }
}

/** 22 characters that stand for these texts. */
export function digest(...texts: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(texts)).digest("base64url").slice(0, 22);
}

/** The key of something that belongs to a job. It starts with the job's {@link digest} and fits in a button. */
export function jobKey(job: string, ...names: readonly string[]): string {
  return digest(job) + digest(...names);
}
