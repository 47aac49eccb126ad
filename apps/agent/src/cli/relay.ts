import type { Log } from "@typecall/relay";
import { assembleRelay } from "../relay/assemble.js";
import { ChatTools } from "../relay/chat-tools.js";
import { scriptProblem } from "../relay/triggers.js";
import { Screen } from "../terminal/screen.js";
import { EXIT } from "./exit.js";
import type { Request } from "./parse.js";
import type { Shutdown } from "./shutdown.js";
import { withApp } from "./with-app.js";

/** Lines for the operator, on stderr. */
export function createLog(): Log {
  const screen = new Screen(process.stderr);
  const styles = { info: undefined, warn: "yellow", error: "red" } as const;
  return (level, message) => screen.line(`${new Date().toISOString()} ${level} ${message}`, styles[level]);
}

/** `typecall-agent relay`. */
export function run(request: Request, shutdown: Shutdown): Promise<number> {
  const chat = new ChatTools();
  const log = createLog();
  return withApp(
    request,
    async (app) => {
      const { relay, workspace } = await assembleRelay(app, { chat, log, model: request.options.model });
      try {
        for (const { name, script } of app.config.relay?.schedules ?? []) {
          const problem = script && (await scriptProblem(app, script));
          if (problem) log("warn", `The schedule ${name} will fail. ${problem}`);
        }
        const { pairingCode } = await relay.start();
        log("info", `The relay is running. Its workspace is ${workspace}.`);
        if (pairingCode !== undefined)
          new Screen(process.stdout).line(`To become its owner, send your bot this code: ${pairingCode}`);
        await shutdown.expected();
        log("info", "Stopping. Unfinished jobs go on at the next start.");
      } finally {
        await relay.close();
      }
      return EXIT.ok;
    },
    { tools: (config) => chat.tools(config.relay?.speech !== undefined) },
  );
}
