import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { canonicalJson, isJsonArray, isJsonObject, parseJson } from "@typecall/core";
import { writePrivateFile } from "../private-file.js";
import type { Listing } from "./listing.js";
import type { RemoteServerConfig, StdioServerConfig } from "./server-config.js";

const VERSION = 1;

/** One server's listing on disk. */
export interface ListCache {
  /** Gives nothing for a file that is missing, damaged or of another version. */
  read(): { readonly listing: Listing; readonly savedAt: number } | undefined;
  write(listing: Listing): Promise<void>;
}

/** The cache for an entry. Its file is named by a hash of what decides the tools, and holds none of the entry. */
export function openListCache(directory: string, config: StdioServerConfig | RemoteServerConfig): ListCache {
  const identity =
    "command" in config
      ? [config.command, config.args ?? [], config.env ?? {}, resolve(config.cwd ?? ".")]
      : [config.url, config.headers ?? {}];
  const path = join(directory, `${createHash("sha256").update(canonicalJson(identity)).digest("hex")}.json`);
  return {
    read() {
      try {
        const file = parseJson(readFileSync(path, "utf8"));
        if (!isJsonObject(file) || file.version !== VERSION) return undefined;
        const { definitions, warnings, savedAt } = file;
        if (!isJsonArray(definitions) || !isJsonArray(warnings) || typeof savedAt !== "number")
          return undefined;
        const listing = {
          definitions,
          warnings: warnings.filter((warning) => typeof warning === "string"),
          hasResources: file.hasResources === true,
          hasPrompts: file.hasPrompts === true,
        };
        return { listing, savedAt };
      } catch {
        // The server can always be asked again.
        return undefined;
      }
    },
    write: async (listing) =>
      writePrivateFile(path, JSON.stringify({ version: VERSION, savedAt: Date.now(), ...listing })),
  };
}
