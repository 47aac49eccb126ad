import { startFakeTelegram } from "@typecall/relay/fake-telegram";
import { onTestFinished } from "vitest";
import { stage } from "./stage.js";

/** A stage whose config has a bot on the fake Bot API. */
export async function relayStage(script?, { relay = {}, ...rest } = {}, isPaired = true) {
  const telegram = await startFakeTelegram();
  onTestFinished(() => telegram.close());
  const bot = {
    token: "${BOT_TOKEN}",
    apiRoot: telegram.apiRoot,
    ...(isPaired && { owner: telegram.owner }),
  };
  const staged = await stage(script, {
    ...rest,
    relay: { telegram: bot, limits: { burstMs: 20 }, ...relay },
  });
  Object.assign(staged.env, { BOT_TOKEN: telegram.token });
  return { ...staged, telegram, hears: (words) => telegram.waitFor(({ text }) => text.includes(words)) };
}
