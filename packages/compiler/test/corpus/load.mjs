import { readdirSync, readFileSync } from "node:fs";

function readFolder(name) {
  const folder = new URL(`${name}/`, import.meta.url);
  return readdirSync(folder)
    .filter((file) => file.endsWith(".txt"))
    .sort()
    .flatMap((file) => readFileSync(new URL(file, folder), "utf8").split(/^=== /m).slice(1))
    .map((entry) => entry.trimEnd().split(/\r?\n/));
}

/** The scripts that work, as `{ id, task, code }`. */
export function loadWorking() {
  return readFolder("working").map(([header, ...lines]) => {
    const [id, task] = header.split(" | ");
    return { id, task, code: lines.join("\n") };
  });
}

/** The scripts with one mistake, as `{ id, task, kind, line, code, fixed }`. `fixed` is the script mended. */
export function loadMistaken() {
  return readFolder("mistaken").map(([header, fix, ...lines]) => {
    const [id, task, kind, position] = header.split(" | ");
    const line = Number(position);
    return {
      id,
      task,
      kind,
      line,
      code: lines.join("\n"),
      fixed: lines.with(line - 1, fix.slice("fix:".length)).join("\n"),
    };
  });
}
