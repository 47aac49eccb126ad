// Type-checks the source of every package, and the repository's own scripts. Tests are only linted.
import { readdirSync } from "node:fs";
import { runChecks } from "./lib/checks.mjs";
import { capture, pnpm } from "./lib/command.mjs";
import { listPackages } from "./lib/workspace.mjs";

const projects = listPackages().flatMap(({ folder, path }) =>
  readdirSync(path)
    .filter((file) => /^tsconfig(\..+)?\.json$/.test(file))
    .map((file) => `${folder}/${file}`),
);

await runChecks(
  [...projects, "scripts/tsconfig.json"].map((project) => [
    project,
    () => capture(pnpm("exec", "tsc", "--noEmit", "--project", project)),
  ]),
);
