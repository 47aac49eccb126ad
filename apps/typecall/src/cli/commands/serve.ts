import { approvalAdvice } from "../../gateway/approval-advice.js";
import { DEFAULT_WAIT_MS, Gateway, type Serving } from "../../gateway/gateway.js";
import { clip } from "../../gateway/text.js";
import { until } from "../../gateway/waiting.js";
import { packageVersion } from "../../version.js";
import type { Invocation } from "../command.js";
import { EXIT } from "../exit.js";
import { noConfig, withTypecall } from "../setup.js";

const MAX_PORT = 65_535;
const MAX_ERROR_CHARS = 500;
const LEAST_WAIT_MS = 50;
const MAX_WAIT_MS = 24 * 3_600_000;

async function start(gateway: Gateway, port: number | undefined, { output }: Invocation): Promise<Serving> {
  if (port === undefined) {
    if (process.stdin.isTTY)
      output.say(
        "Serving MCP on stdin and stdout. This command is for an MCP client to start; Ctrl-C ends it.",
      );
    return (await import("../../gateway/stdio.js")).serveOverStdio(gateway, process.stdin, process.stdout);
  }
  const [{ serveOverHttp }, { loadToken }] = await Promise.all([
    import("../../gateway/http.js"),
    import("../../gateway/token.js"),
  ]);
  const { token, file } = await loadToken(gateway.assembly.host);
  const serving = await serveOverHttp(gateway, port, token);
  output.say(`Serving MCP at ${serving.url}\nThe bearer token is in ${file ?? "$TYPECALL_TOKEN"}`);
  gateway.warmSoon();
  return serving;
}

/** `typecall serve`. */
export function serve(invocation: Invocation): Promise<number> {
  const { flags, output, signal } = invocation;
  const port = flags.integer("http", 0, MAX_PORT);
  const waitMs = flags.integer("wait-ms", LEAST_WAIT_MS, MAX_WAIT_MS) ?? DEFAULT_WAIT_MS;
  return withTypecall(invocation, async (assembly) => {
    const { host, settings } = assembly;
    if (settings.file === undefined) throw noConfig("The gateway needs servers", host);
    const gateway = new Gateway(assembly, {
      version: packageVersion(),
      waitMs,
      advice: {
        decide: approvalAdvice(host, settings.file, [process.execPath, ...process.argv.slice(1, 2)]),
      },
      onError: (error) => output.say(`typecall: ${clip(error.message, MAX_ERROR_CHARS)}`),
    });
    const serving = await start(gateway, port, invocation);
    await until(serving.ended, signal);
    await serving.close();
    return EXIT.ok;
  });
}
