import { setMaxListeners } from "node:events";
import { statSync } from "node:fs";
import { messageOf, nearestName, TypecallError } from "@typecall/core";
import { pause } from "./bell.js";
import { gatherBursts } from "./engine/bursts.js";
import { Context, POLL_MS } from "./engine/context.js";
import { dispatch } from "./engine/handover.js";
import { listen } from "./engine/inbox.js";
import { deliver } from "./engine/outbox.js";
import { offerPairing } from "./engine/pairing.js";
import { runJob } from "./engine/run-job.js";
import { triggerHost } from "./engine/trigger-host.js";
import { DEFAULT_RELAY_LIMITS, type Relay, type RelayLimits, type RelayOptions } from "./options.js";

const LEASE_MS = 30_000;
const PRUNE_EVERY_MS = 3_600_000;
/** The longest delay that a timer can hold. */
const MAX_LIMIT = 2 ** 31 - 1;

function limitsOf({ limits = {} }: RelayOptions): RelayLimits {
  const given = Object.entries(limits).filter(([, value]) => value !== undefined);
  for (const [name, value = 0] of given) {
    if (!Object.hasOwn(DEFAULT_RELAY_LIMITS, name)) {
      const nearest = nearestName(name, Object.keys(DEFAULT_RELAY_LIMITS));
      const advice = nearest === undefined ? "Remove it." : `Did you mean ${nearest}?`;
      throw new TypecallError("invalid_options", `The relay has no limit named ${name}. ${advice}`);
    }
    if (!Number.isInteger(value) || value < 1 || value > MAX_LIMIT)
      throw new TypecallError(
        "invalid_options",
        `The relay's limit ${name} must be a whole number from 1 to ${MAX_LIMIT}, not ${value}.`,
      );
  }
  return { ...DEFAULT_RELAY_LIMITS, ...Object.fromEntries(given) };
}

function checkNames({ channel, triggers = [] }: RelayOptions): void {
  const names = [channel, ...triggers].map(({ name }) => name);
  const bad = names.find((name, index) => name.includes(":") || names.indexOf(name) !== index);
  if (bad !== undefined)
    throw new TypecallError(
      "invalid_options",
      `The channel and each trigger need a name of their own, without a colon. Rename ${bad}.`,
    );
}

function controller(): AbortController {
  const made = new AbortController();
  // Every loop and trigger listens to it, so many listeners are no leak.
  setMaxListeners(0, made.signal);
  return made;
}

/** The loops that only one process may run at a time. */
async function lead(context: Context, signal: AbortSignal): Promise<void> {
  const { store, triggers = [] } = context.options;
  await Promise.all([
    listen(context, signal),
    gatherBursts(context, signal),
    dispatch(context, signal),
    deliver(context, signal),
    context.repeat("Pruning", signal, () => store.prune().then(() => pause(PRUNE_EVERY_MS, signal))),
    ...triggers.map((trigger) => {
      const activity = `The trigger ${trigger.name}`;
      return context.repeat(activity, signal, async () => {
        // A trigger never returns while it works, so staying up for a while is what shows its recovery.
        const timer = setTimeout(() => context.problems.delete(activity), LEASE_MS);
        await trigger.run(triggerHost(context, trigger.name), signal).finally(() => clearTimeout(timer));
        while (!signal.aborted) await pause(MAX_LIMIT, signal);
      });
    }),
  ]);
}

/** Leads whenever this process holds the channel's lease, until `signal` aborts. */
async function contend(context: Context, signal: AbortSignal): Promise<void> {
  const { store, channel } = context.options;
  let term: { readonly end: AbortController; readonly done: Promise<void> } | undefined;
  let isStandingBy = false;
  const resign = async (): Promise<void> => {
    term?.end.abort();
    await term?.done;
    term = undefined;
  };
  await context.repeat("Holding the channel", signal, async () => {
    const isHeld = await store.lease(channel.name, LEASE_MS);
    if (!isHeld) await resign();
    else if (term === undefined) {
      const end = controller();
      term = { end, done: lead(context, end.signal) };
    }
    if (!isHeld && !isStandingBy)
      context.log(
        "warn",
        `Another relay on this store has ${channel.name}. This one runs jobs and stands by.`,
      );
    isStandingBy = !isHeld;
    await pause(isHeld ? LEASE_MS / 6 : POLL_MS, signal);
  });
  await resign();
  await store.lease(channel.name, 0).catch((error: unknown) => context.log("warn", messageOf(error)));
}

/** Assembles a relay, which does nothing until it is started. Throws `invalid_options`. */
export function createRelay(options: RelayOptions): Relay {
  checkNames(options);
  const context = new Context(options, limitsOf(options));
  const closing = controller();
  let starting: Promise<{ readonly pairingCode: string | undefined }> | undefined;
  let running: Promise<void> | undefined;

  const start = async (): Promise<{ readonly pairingCode: string | undefined }> => {
    if (!statSync(options.workspace, { throwIfNoEntry: false })?.isDirectory())
      throw new TypecallError(
        "invalid_options",
        `The relay's workspace ${options.workspace} is not a folder. Create it, or name another.`,
      );
    const pairingCode = await offerPairing(context);
    if (closing.signal.aborted) throw new TypecallError("closed", "This relay is closed. Create another.");
    options.queue.work((attempt) => runJob(context, attempt), { concurrency: context.limits.concurrency });
    running = contend(context, closing.signal);
    return { pairingCode };
  };

  return {
    start: () => (starting ??= start()),
    health: () => ({ healthy: context.problems.size === 0, problems: [...context.problems.values()] }),
    triggerHost: (name) => triggerHost(context, name),
    async close() {
      closing.abort();
      await Promise.all([running, options.queue.close()]);
    },
  };
}
