import { structuredPatch } from "diff";
import { decodeText } from "../files/text.js";
import type { Entry } from "./store.js";

export const MAX_PATCH_CHARS = 1024 * 1024;
const MAX_COMPARE_MS = 1000;

type Version = Entry & { readonly bytes: Buffer };

function gitMode({ kind, mode }: Version): string {
  if (kind === "link") return "120000";
  return mode & 0o100 ? "100755" : "100644";
}

function modeLines(before: Version | undefined, after: Version | undefined): string[] {
  if (before && after)
    return gitMode(before) === gitMode(after)
      ? []
      : [`old mode ${gitMode(before)}`, `new mode ${gitMode(after)}`];
  if (before) return [`deleted file mode ${gitMode(before)}`];
  return after ? [`new file mode ${gitMode(after)}`] : [];
}

/** One file's change in git's unified form, or `undefined` if it takes too long to work out. */
export function filePatch(
  path: string,
  before: Version | undefined,
  after: Version | undefined,
): string | undefined {
  const named = (side: string): string =>
    /["\\\n\t]/.test(path) ? JSON.stringify(`${side}/${path}`) : `${side}/${path}`;
  const header = [`diff --git ${named("a")} ${named("b")}`, ...modeLines(before, after)];
  const [oldName, newName] = [before ? named("a") : "/dev/null", after ? named("b") : "/dev/null"];
  const [oldText, newText] = [before, after].map((version) =>
    version ? decodeText(version.bytes)?.text : "",
  );
  if (before?.hash === after?.hash) return `${header.join("\n")}\n`;
  if (oldText === undefined || newText === undefined)
    return [...header, `Binary files ${oldName} and ${newName} differ\n`].join("\n");

  const hunks = structuredPatch("", "", oldText, newText, "", "", {
    context: 3,
    timeout: MAX_COMPARE_MS,
  })?.hunks;
  if (hunks === undefined) return undefined;
  const range = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`;
  const body = hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  return `${[...header, ...(body.length > 0 ? [`--- ${oldName}`, `+++ ${newName}`] : []), ...body].join("\n")}\n`;
}
