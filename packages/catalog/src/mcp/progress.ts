import type { JsonObject, Progress } from "@typecall/core";

/** The well-formed part of a progress notification's parameters. */
export function toProgress({ progress, total, message }: JsonObject): Progress | undefined {
  if (typeof progress !== "number") return undefined;
  return {
    progress,
    ...(typeof total === "number" && { total }),
    ...(typeof message === "string" && { message }),
  };
}
