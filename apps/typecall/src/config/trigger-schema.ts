import type { JsonObject } from "@typecall/core";
import { count, record, type Shape, text, whole } from "./shape.js";

/** An entry of the config's `relay.schedules`. */
export interface ScheduleConfig {
  readonly name: string;
  readonly cron: string;
  readonly timeZone: string;
  readonly prompt?: string;
  readonly script?: string;
  readonly input?: JsonObject;
  readonly missed?: "latest" | "skip";
  readonly timeoutMs?: number;
}

const SCHEDULE_KEYS: Record<keyof ScheduleConfig, Shape> = {
  name: text("Its place and its conversation are kept under this name.", "morning-brief"),
  cron: text("Minute, hour, day, month and weekday.", "0 9 * * MON-FRI", "@daily"),
  timeZone: text("An IANA name.", "Europe/Berlin", "UTC"),
  prompt: text("What a turn of the agent is asked to do."),
  script: text("In place of prompt: a saved script, which runs with no model."),
  input: { type: "object", description: "The script's input." },
  missed: {
    type: "string",
    description: "Whether the latest time that was missed is made up for. Defaults to latest.",
    enum: ["latest", "skip"],
  },
  timeoutMs: whole("How long its job may work, in place of limits.jobTimeoutMs."),
};

/** The schema of `relay.schedules`. */
export const SCHEDULES_SCHEMA: Shape = {
  type: "array",
  description: "Cron entries that start a turn or a saved script.",
  items: { ...record("A schedule.", SCHEDULE_KEYS), required: ["name", "cron", "timeZone"] },
};

/** The schema of `relay.events`. */
export const EVENTS_SCHEMA: Shape = record("How the sources of `typecall-agent source add` are polled.", {
  pollMs: count("The time between polls of a source.", 500),
  quietMs: count("A batch goes after this much quiet.", 2000),
  maxWaitMs: count("A batch goes at the latest this long after its first event.", 10_000),
  maxEvents: count("A batch goes at once with this many events.", 10),
  timeoutMs: count("How long a source may take to answer.", 5000),
  outageMs: count("The owner is told of a source that has failed for this long.", 60_000),
});
