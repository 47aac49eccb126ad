// Builds the packages with turbo, without its telemetry. Arguments go to turbo.
import { pnpm, runOrExit } from "./lib/command.mjs";

runOrExit(pnpm("exec", "turbo", "run", "build", "--output-logs=errors-only", ...process.argv.slice(2)), {
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
});
