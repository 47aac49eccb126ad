import { posix } from "node:path";
import { isJsonObject, type Json, type JsonObject, TypecallError } from "@typecall/core";
import { MAX_FILE_BYTES } from "../files/files.js";
import { filesUnder } from "../files/search.js";
import { readSettings } from "../guard/git-config.js";
import type { InstallResult } from "../operations.js";
import { below, ifPossible } from "../paths.js";
import { parseIfJson, sha256 } from "../state-files.js";
import { matchingGlob } from "../tree/matching.js";
import type { Tree } from "../tree/tree.js";

export type Manager = InstallResult["manager"];

const LOCKFILES: readonly (readonly [string, Manager])[] = [
  ["pnpm-lock.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["package-lock.json", "npm"],
  ["npm-shrinkwrap.json", "npm"],
];
const SETTINGS =
  "package.json .npmrc .yarnrc .yarnrc.yml pnpm-workspace.yaml .pnpmfile.cjs binding.gyp patches .yarn/patches .yarn/releases .yarn/plugins prisma/schema.prisma".split(
    " ",
  );
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

/** What an install works on. Its paths count from the root. */
export interface Project {
  readonly name: string;
  readonly manager: Manager;
  /** The root, and each submodule with a lockfile of its own. */
  readonly installs: readonly { readonly folder: string; readonly manager: Manager }[];
  /** Those, their workspaces' members and every declared submodule, each with a hash of its own inputs. */
  readonly roots: Readonly<Record<string, string>>;
  /** The roots whose `node_modules` the install fills. */
  readonly filled: readonly string[];
  readonly hasInstallScripts: boolean;
}

function textOf(tree: Tree, path: string): string | undefined {
  return tree
    .peek(path, MAX_FILE_BYTES)
    ?.toString()
    .replace(/^\uFEFF/, "");
}

function manifestOf(tree: Tree, folder: string): JsonObject | undefined {
  // Whatever JSON.parse gives is JSON.
  const manifest = parseIfJson(textOf(tree, below(folder, "package.json"))) as Json | undefined;
  return isJsonObject(manifest) ? manifest : undefined;
}

function stringsIn(value: Json | undefined): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null
    ? Object.values<Json>(value as JsonObject).flatMap(stringsIn)
    : [];
}

function installScriptsOf(manifest: JsonObject | undefined): string[] {
  const scripts = manifest?.scripts;
  return isJsonObject(scripts) ? INSTALL_SCRIPTS.flatMap((name) => stringsIn(scripts[name])) : [];
}

function lockedManager(tree: Tree, folder: string): Manager | undefined {
  return LOCKFILES.find(([name]) => tree.has(below(folder, name)))?.[1];
}

function managerOf(tree: Tree, folder: string): Manager {
  const declared = stringsIn(manifestOf(tree, folder)?.packageManager)[0]?.split("@")[0];
  if (declared === "npm" || declared === "pnpm" || declared === "yarn") return declared;
  return lockedManager(tree, folder) ?? (tree.has(below(folder, "pnpm-workspace.yaml")) ? "pnpm" : "npm");
}

function submodulesOf(tree: Tree, folder: string, depth = 0): string[] {
  const paths = readSettings(textOf(tree, below(folder, ".gitmodules")) ?? "")
    .filter(({ key }) => key.startsWith("submodule.") && key.endsWith(".path"))
    .flatMap(({ value }) => ifPossible(() => tree.resolve(below(folder, value))) ?? [])
    .filter((path) => path.length > folder.length);
  return [...new Set(paths)].flatMap((path) => [
    path,
    ...(depth < 4 ? submodulesOf(tree, path, depth + 1) : []),
  ]);
}

/** The globs under `packages:`, as a block or a flow list. */
function pnpmGlobs(yaml: string): string[] {
  const lines = yaml
    .split("\n")
    .map((line) => line.replace(/(^|\s)#.*/, "").trim() && line.replace(/(^|\s)#.*/, ""));
  const start = lines.findIndex((line) => line.startsWith("packages:"));
  if (start < 0) return [];
  const end = lines.findIndex((line, index) => index > start && /^\w/.test(line));
  const block = lines
    .slice(start, end < 0 ? undefined : end)
    .join("\n")
    .slice("packages:".length);
  return Array.from(
    block.matchAll(/"([^"]*)"|'([^']*)'|([^\s,[\]]+)/g),
    (match) => match[1] ?? match[2] ?? match[3] ?? "",
  ).filter((word) => word !== "-");
}

async function membersOf(
  tree: Tree,
  folder: string,
  manager: Manager,
  signal: AbortSignal,
): Promise<string[]> {
  const declared = manifestOf(tree, folder)?.workspaces;
  const globs =
    manager === "pnpm"
      ? pnpmGlobs(textOf(tree, below(folder, "pnpm-workspace.yaml")) ?? "")
      : stringsIn(isJsonObject(declared) ? declared.packages : declared);
  if (globs.length === 0) return [];
  const manifests = await filesUnder(tree, { from: folder, signal }, "**/package.json");
  const matching = (glob: string): string[] =>
    matchingGlob(posix.join(folder, glob, "package.json"))(manifests);
  const excluded = new Set(
    globs.filter((glob) => glob.startsWith("!")).flatMap((glob) => matching(glob.slice(1))),
  );
  return globs
    .filter((glob) => !glob.startsWith("!"))
    .flatMap(matching)
    .filter((path) => !excluded.has(path))
    .map((path) => path.split("/").slice(0, -1).join("/"));
}

/** A hash of the files that decide what an install puts in one root. */
async function inputsOf(tree: Tree, folder: string, signal: AbortSignal): Promise<string> {
  const manifest = manifestOf(tree, folder);
  const locks = LOCKFILES.map(([name]) => name);
  const specifiers = [
    ...stringsIn(manifest),
    ...(textOf(tree, below(folder, "pnpm-workspace.yaml"))?.split(/["'\s]+/) ?? []),
  ];
  const local = specifiers.flatMap(
    (each) => /^(?:file:(.+)|(.+\.(?:tgz|tar\.gz|patch)))$/.exec(each)?.slice(1).filter(Boolean) ?? [],
  );
  const scripts = installScriptsOf(manifest).flatMap((script) =>
    script.split(/[\s"';&|]+/).filter((word) => /\.(m?js|cjs|ts|sh)$/.test(word)),
  );

  const hashes: string[] = [];
  for (const name of new Set([...SETTINGS, ...locks, ...local, ...scripts])) {
    const from = ifPossible(() => tree.resolve(posix.join(folder, name)));
    if (from === undefined || !tree.has(from)) continue;
    for (const path of await filesUnder(tree, { from, signal }).catch(() => [from])) {
      const bytes = tree.peek(path, MAX_FILE_BYTES);
      const stats = bytes
        ? undefined
        : ifPossible(() => tree.at(path, (parent, entry) => parent.stat(entry)));
      hashes.push(path, bytes ? sha256(bytes) : `${stats?.size} ${stats?.mtimeMs}`);
    }
  }
  signal.throwIfAborted();
  return sha256(JSON.stringify(hashes));
}

/** Reads the project's files as data, and runs nothing. Throws `no_project`. */
export async function surveyProject(tree: Tree, signal: AbortSignal): Promise<Project> {
  const manifest = manifestOf(tree, "");
  if (manifest === undefined) {
    const problem = tree.has("package.json")
      ? "package.json is not a JSON object. Correct it"
      : "The root has no package.json. Write one, or install with exec";
    throw new TypecallError("no_project", `${problem}.`);
  }
  const submodules = submodulesOf(tree, "");
  const installs: { folder: string; manager: Manager }[] = [];
  const filled = new Set<string>();
  for (const folder of [
    "",
    ...submodules.filter((path) => manifestOf(tree, path) && lockedManager(tree, path)),
  ]) {
    if (filled.has(folder)) continue;
    const manager = managerOf(tree, folder);
    installs.push({ folder, manager });
    for (const path of [folder, ...(await membersOf(tree, folder, manager, signal))]) filled.add(path);
  }
  const roots: [string, string][] = [];
  for (const folder of [...new Set([...filled, ...submodules])].sort())
    roots.push([folder || ".", await inputsOf(tree, folder, signal)]);
  return {
    name: stringsIn(manifest.name)[0] ?? "",
    manager: managerOf(tree, ""),
    installs,
    roots: Object.fromEntries(roots),
    filled: [...filled].sort(),
    hasInstallScripts: [...filled].some((folder) => installScriptsOf(manifestOf(tree, folder)).length > 0),
  };
}

/** The command line of an install. Yarn 2 and later are told apart by their settings file. */
export function installCommand(
  tree: Tree,
  { folder, manager }: Project["installs"][number],
  frozen: boolean,
): string {
  if (manager === "npm") return `npm ${frozen ? "ci" : "install"} --no-audit --no-fund --no-update-notifier`;
  if (manager === "pnpm") return `pnpm install ${frozen ? "--frozen-lockfile" : "--no-frozen-lockfile"}`;
  if (tree.has(below(folder, ".yarnrc.yml"))) return `yarn install${frozen ? " --immutable" : ""}`;
  return `yarn install --non-interactive${frozen ? " --frozen-lockfile" : ""}`;
}
