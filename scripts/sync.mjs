// An install from git reads only the root package.json, so that must repeat the apps' commands and every
// package's third-party dependencies. This rewrites those fields or, with --check, fails if they are stale.
import { writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { commandsOf, listPackages, ROOT, readManifest } from "./lib/workspace.mjs";

/** @import { Package } from "./lib/workspace.mjs" */

const { values } = parseArgs({ options: { check: { type: "boolean" } } });
const packages = listPackages();
const apps = packages.filter((item) => item.isApp);

/** @type {<T>(entries: (readonly [string, T])[]) => Record<string, T> | undefined} */
const toField = (entries) =>
  entries.length === 0 ? undefined : Object.fromEntries(entries.toSorted(([a], [b]) => (a < b ? -1 : 1)));

/**
 * @param {Package[]} from
 * @param {"dependencies" | "optionalDependencies" | "peerDependencies"} field
 */
function thirdParty(from, field) {
  const uses = from
    .flatMap((item) =>
      Object.entries(item.manifest[field] ?? {}).map(([name, range]) => ({ item, name, range })),
    )
    .filter(({ range }) => !range.startsWith("workspace:"));
  for (const use of uses) {
    const other = uses.find(({ name, range }) => name === use.name && range !== use.range);
    if (other === undefined) continue;
    console.error(
      `${use.item.name} needs ${use.name} ${use.range} and ${other.item.name} needs ${other.range}.`,
      "An install from git has room for one version, so give both the same.",
    );
    process.exit(1);
  }
  return toField(uses.map(({ name, range }) => [name, range]));
}

const wanted = {
  bin: toField(
    apps.flatMap((app) =>
      commandsOf(app).map(([command, file]) => [command, posix.join("bundle/node_modules", app.name, file)]),
    ),
  ),
  dependencies: thirdParty(packages, "dependencies"),
  optionalDependencies: thirdParty(packages, "optionalDependencies"),
  peerDependencies: thirdParty(apps, "peerDependencies"),
  peerDependenciesMeta: toField(
    apps.flatMap((app) => Object.entries(app.manifest.peerDependenciesMeta ?? {})),
  ),
};

const root = readManifest(ROOT);
const current = new Map(Object.entries(root));
const stale = Object.entries(wanted).filter(
  ([field, value]) => !isDeepStrictEqual(current.get(field), value),
);

if (stale.length > 0 && values.check) {
  const fields = stale.map(([field]) => field).join(", ");
  console.error(`The root package.json is out of step with the packages in: ${fields}. Run \`pnpm sync\`.`);
  process.exitCode = 1;
} else if (stale.length > 0) {
  writeFileSync(join(ROOT, "package.json"), `${JSON.stringify({ ...root, ...wanted }, null, 2)}\n`);
}
