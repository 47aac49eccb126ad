// npm runs this when it installs the repository from git. It fills bundle/ with the packed packages, since
// npm can neither build the workspace nor find them in a registry.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { runOrExit } from "./lib/command.mjs";
import { listPackages, ROOT, readManifest, tarballOf } from "./lib/workspace.mjs";

const npm = process.env.npm_execpath ?? "";
// pnpm runs `prepare` on every install in a checkout, including the one below.
if (!npm.endsWith("npm-cli.js")) process.exit(0);

const bundle = join(ROOT, "bundle");
// npm runs it twice in its temporary clone, to install and then to pack, and stops if the first run fails.
if (basename(ROOT).startsWith("git-clone") && existsSync(bundle)) process.exit(0);

// These describe the user's install. The inner one must be real, local and complete.
const OUTER = /^(npm_config_(global|location|prefix|omit|production|only|dry_run)|node_env)$/i;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER.test(name)));

const { packageManager = "pnpm" } = readManifest(ROOT);
runOrExit([process.execPath, npm, "exec", "--yes", "--", packageManager, "pack:all"], {
  // Without a terminal, pnpm replaces npm's node_modules only if told that it may.
  env: { ...env, npm_config_confirm_modules_purge: "false" },
});

rmSync(bundle, { recursive: true, force: true });
for (const item of listPackages()) {
  const cwd = join(bundle, "node_modules", item.name);
  mkdirSync(cwd, { recursive: true });
  runOrExit(["tar", "-xzf", relative(cwd, tarballOf(item)), "--strip-components=1"], { cwd });
}
