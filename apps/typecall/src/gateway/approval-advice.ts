import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { shellWord } from "../cli/text.js";
import { type Host, resolveHost } from "../config/host.js";

/** Package runners put a folder on the PATH that another terminal will not have. */
function isInstalled({ env, platform }: Host): boolean {
  return (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter((folder) => folder !== "" && !folder.includes("node_modules"))
    .some((folder) => existsSync(join(folder, platform === "win32" ? "typecall.cmd" : "typecall")));
}

/**
 * Words the commands by which a person decides on a run, so that they work in a terminal that has none of the
 * gateway's environment. `program` starts this installation. On Windows they are for PowerShell. The
 * inspector's URL is never given: with its token, a model that can browse could approve its own calls.
 */
export function approvalAdvice(
  host: Host,
  config: string | undefined,
  program: readonly string[],
): (run: string) => string {
  const { platform, userHome, env } = host;
  const isUsualHome = !env.TYPECALL_HOME && host.home === resolveHost({ env: {}, userHome }, platform).home;
  const home = shellWord(host.home, platform);
  const setHome =
    platform === "win32"
      ? `$env:TYPECALL_HOME='${host.home.replaceAll("'", "''")}'; `
      : `TYPECALL_HOME=${home} `;
  const flag = config === undefined ? "" : ` --config ${shellWord(config, platform)}`;
  const path = `${platform === "win32" ? "& " : ""}${program.map((word) => shellWord(word, platform)).join(" ")}`;
  return (run) =>
    [
      "You cannot approve. Ask the user to run this in a terminal, or the same with deny for approve:",
      `  ${isUsualHome ? "" : setHome}typecall approve ${run}${flag}`,
      `Or they can decide in the inspector: ${isUsualHome ? "" : setHome}typecall ui${flag}`,
      ...(isInstalled(host) ? [] : [`If typecall is not on their PATH, it is: ${path}`]),
      `Then call resume with run: "${run}". Do not send the script again.`,
    ].join("\n");
}
