// Checks which source file may import which. It needs a build, since siblings resolve to their dist/.
import { readdirSync } from "node:fs";
import { cruise, format } from "dependency-cruiser";
import { listPackages, ROOT } from "./lib/workspace.mjs";

/** The built-in modules that reach no file, socket or process. */
const PURE =
  "assert|async_hooks|buffer|crypto|events|perf_hooks|stream|string_decoder|timers|url|util|vm|zlib";
const SOURCE = "^((?:packages|apps)/[^/]+)/src/";
const WORKSPACE = "^(packages|apps)/";

/** @type {import("dependency-cruiser").IRegularForbiddenRuleType[]} */
const rules = [
  {
    name: "libraries-import-only-core",
    comment:
      "A library imports no sibling but core, and core imports none. Let an app pass in what it needs.",
    from: { path: "^(packages/[^/]+)/src/" },
    to: { path: WORKSPACE, pathNot: ["^$1/", "^packages/core/"] },
  },
  {
    name: "core-opens-nothing",
    comment: "core opens no file, socket or process. Declare a port for it.",
    from: { path: "^packages/core/src/" },
    to: { dependencyTypes: ["core"], pathNot: `^(node:)?(${PURE})(/|$)` },
  },
  {
    name: "siblings-by-name",
    comment: "A relative path that leaves its package's source breaks once the package is installed.",
    from: { path: SOURCE },
    to: { dependencyTypes: ["local"], pathNot: ["^$1/src/", "^$1/package\\.json$"] },
  },
  {
    name: "declared-dependencies",
    comment:
      "Add it to the package's own dependencies. Only src/build/, what it bundles and types may use a devDependency.",
    from: { path: SOURCE, pathNot: [`${SOURCE}build/`, `${SOURCE}node/inside/`] },
    to: {
      dependencyTypes: ["npm-dev", "npm-no-pkg", "npm-unknown"],
      dependencyTypesNot: ["npm", "npm-peer", "npm-optional", "type-only", "type-import"],
    },
  },
  {
    name: "resolvable",
    comment: "This import leads nowhere, so no other rule can judge it. Has `pnpm build` run?",
    from: { path: SOURCE },
    to: { couldNotResolve: true },
  },
  {
    name: "no-cycles",
    comment: "Move what both modules need into a third.",
    from: { path: SOURCE },
    to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only", "type-import"] } },
  },
];

process.chdir(ROOT);
const folders = listPackages().map(({ folder }) => `${folder}/src`);
const { output: graph } = await cruise(
  folders,
  {
    validate: true,
    ruleSet: { forbidden: rules.map((rule) => ({ ...rule, severity: "error" })) },
    tsPreCompilationDeps: true,
    doNotFollow: { path: "(^|/)(node_modules|dist)/" },
  },
  { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default", "types"] },
);
if (typeof graph === "string") throw new Error(`dependency-cruiser gave no graph: ${graph}`);

// Without a TypeScript that it can load, dependency-cruiser skips every .ts file and reports success.
const seen = new Set(graph.modules.map((module) => module.source));
const unseen = folders
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => `${folder}/${file}`),
  )
  .find((file) => file.endsWith(".ts") && !seen.has(file.replaceAll("\\", "/")));
if (unseen) throw new Error(`dependency-cruiser did not read ${unseen}. See pnpm-workspace.yaml.`);

console.log((await format(graph, { outputType: "err-long" })).output);
if (graph.summary.error > 0) process.exitCode = 1;
