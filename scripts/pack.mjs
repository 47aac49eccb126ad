// Builds every package from nothing and packs it into tarballs/.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { capture, pnpm, runOrExit } from "./lib/command.mjs";
import { listPackages, TARBALLS, tarballOf } from "./lib/workspace.mjs";

const packages = listPackages();

// The output of a deleted source file outlives it, both in dist/ and in turbo's cache.
for (const path of [TARBALLS, ...packages.map((item) => join(item.path, "dist"))]) {
  rmSync(path, { recursive: true, force: true });
}
runOrExit(pnpm("build", "--force"));

await Promise.all(
  packages.map((item) => capture(pnpm("pack", "--out", tarballOf(item)), { cwd: item.path })),
);
console.log(packages.map(tarballOf).join("\n"));
