// Installs Typecall outside the checkout in each way that a user can, and runs it there. It needs
// `pnpm pack:all` first. Arguments pick the checks whose names contain one of them.
import { equal, match } from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { checkAlone } from "./install/alone.mjs";
import { exampleChecks } from "./install/examples.mjs";
import { checkInspector } from "./install/inspector.mjs";
import { Project } from "./install/project.mjs";
import { runChecks } from "./lib/checks.mjs";
import { capture } from "./lib/command.mjs";
import { commandsOf, listPacked, ROOT, tarballOf } from "./lib/workspace.mjs";

/** @import { Check } from "./lib/checks.mjs" */

const LIBRARIES = ["@typecall/core", "@typecall/compiler", "@typecall/executor-worker"];

const LIBRARY_EXAMPLE = `
import { createCompiler } from "@typecall/compiler";
import { createRuntime, defineTool } from "@typecall/core";
import { createWorkerExecutor } from "@typecall/executor-worker";

const number = { type: "number" };
const add = defineTool({
  server: "math",
  name: "add",
  inputSchema: { type: "object", properties: { a: number, b: number }, required: ["a", "b"] },
  handler: ({ a, b }) => a + b,
});
const runtime = createRuntime({ tools: [add], compiler: createCompiler(), executor: createWorkerExecutor() });
const result = await runtime.run("return await tools.math.add({ a: 1, b: 2 })");
const mistake = await runtime.run("return await tools.math.add({ a: 1, b: [2] })");
console.log(result.status, result.value, mistake.status);
`;

const packages = listPacked();
const scratch = mkdtempSync(join(tmpdir(), "typecall-install-"));
process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** @type {(name: string, specifiers: string[]) => Promise<Project>} */
async function install(name, specifiers) {
  const project = new Project(join(scratch, name));
  await project.npmInstall(specifiers);
  return project;
}

/** @type {Promise<Project> | undefined} */
let everything;
const installEverything = () => (everything ??= install("tarballs", packages.map(tarballOf)));

/** @param {Project} project */
async function checkCommands(project) {
  for (const [command] of packages.flatMap(commandsOf)) await project.run([command, "--help"]);
  const demo = await project.run([join(project.path, "node_modules/.bin/typecall"), "demo"]);
  match(demo, /rejected/i);
  match(demo, /tokens/i);
  await checkInspector(project);
}

async function checkGit() {
  const commit = (await capture(["git", "rev-parse", "HEAD"])).trim();
  await checkCommands(await install("git", [`git+${pathToFileURL(resolve(ROOT)).href}#${commit}`]));
}

async function checkLibraries() {
  const tarballs = packages.filter(({ name }) => LIBRARIES.includes(name)).map(tarballOf);
  const project = await install("libraries", tarballs);
  equal(await project.runModule("example.mjs", LIBRARY_EXAMPLE), "ok 3 rejected\n");
}

/** @type {Check[]} */
const checks = [
  ["the demo and the inspector, from git at HEAD", checkGit],
  ["the demo and the inspector, from tarballs", async () => checkCommands(await installEverything())],
  ["the library example, on three libraries", checkLibraries],
  ...packages.map(
    /** @returns {Check} */
    (item, index) => [
      `${item.name} alone`,
      () => checkAlone(new Project(join(scratch, `alone-${index}`)), item, packages),
    ],
  ),
  ...(await exampleChecks(installEverything)),
];

const words = process.argv.slice(2);
await runChecks(checks.filter(([name]) => words.length === 0 || words.some((word) => name.includes(word))));
