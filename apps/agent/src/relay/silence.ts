import type { Driver } from "@typecall/relay";

/** Models rarely manage an empty answer, so they are given a word for it. */
const SILENCE = "NO_REPLY";

/** Lets any driver end a turn in silence, if an event or a schedule started it. */
export function allowSilence(driver: Driver): Driver {
  return {
    name: driver.name,
    recovers: driver.recovers,
    abandon: async (turn) => driver.abandon?.(turn),
    async run(turn) {
      if (turn.origin === "message") return driver.run(turn);
      const prompt = `${turn.prompt}\n\nIf the user need hear nothing of this, answer only ${SILENCE}.`;
      const result = await driver.run({ ...turn, prompt });
      return /^\W*(\w+)\W*$/.exec(result.reply ?? "")?.[1] === SILENCE ? {} : result;
    },
  };
}
