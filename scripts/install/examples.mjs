import { cpSync, existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { capture } from "../lib/command.mjs";
import { ROOT } from "../lib/workspace.mjs";

/** @import { Check } from "../lib/checks.mjs" */
/** @import { Project } from "./project.mjs" */

const FENCE =
  /^(?<indent>[ \t]*)(?<fence>`{3,}|~{3,})(?<tag>[^\s`]*)[^\n`]*\n(?<code>[\s\S]*?)^[ \t]*\k<fence>[ \t]*$/gm;

/** A program in examples/, as opposed to a module, a server or a script that one uses. */
const PROGRAM = /^examples\/([^/]+|[^/]+\/main)\.m?js$/;

async function listFiles() {
  const listing = await capture(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  return listing.split("\0").filter((file) => file !== "" && existsSync(join(ROOT, file)));
}

/** @param {string} markdown */
function javascriptBlocks(markdown) {
  const text = markdown.replaceAll("\r\n", "\n");
  return [...text.matchAll(FENCE)].flatMap(({ index, groups }) => {
    const { indent = "", tag, code = "" } = groups ?? {};
    if (tag !== "js") return [];
    const line = text.slice(0, index).split("\n").length;
    return [{ line, code: code.replaceAll(new RegExp(`^${indent}`, "gm"), "") }];
  });
}

/**
 * Gives a check for every `js` block of every README and for every program in examples/.
 *
 * @type {(installed: () => Promise<Project>) => Promise<Check[]>}
 */
export async function exampleChecks(installed) {
  const files = await listFiles();

  /** @type {Check[]} */
  const blocks = files
    .filter((file) => basename(file) === "README.md")
    .flatMap((file) =>
      javascriptBlocks(readFileSync(join(ROOT, file), "utf8")).map(({ line, code }) => [
        `${file}:${line}`,
        async () => {
          const project = await installed();
          const folder = `${file.replaceAll(/\W/g, "-")}-${line}`;
          project.write(`${folder}/example.mjs`, code);
          await project.run([process.execPath, "example.mjs"], folder);
        },
      ]),
    );

  /** @type {Check[]} */
  const programs = files
    .filter((file) => PROGRAM.test(file))
    .map((program) => [
      program,
      async () => {
        const project = await installed();
        const folder = program.replaceAll(/\W/g, "-");
        for (const file of files.filter((name) => name.startsWith("examples/"))) {
          cpSync(join(ROOT, file), join(project.path, folder, file));
        }
        await project.run([process.execPath, basename(program)], join(folder, dirname(program)));
      },
    ]);

  return [...blocks, ...programs];
}
