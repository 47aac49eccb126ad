// Runs after tsc. It bundles the code that runs inside, so that one folder is all that a process is lent.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

/** A script may replace a global. The code around it keeps the originals. */
const KEPT_GLOBALS = `Array, Buffer, Date, Error, JSON, Map, Math, Number, Object, Promise, Reflect, Set, String,
  URL, clearInterval, clearTimeout, performance, process, setImmediate, setInterval, setTimeout`;

const dist = join(import.meta.dirname, "..");
const outdir = join(dist, "node/bundle");
const inputs = ["main", "hooks", "typescript", "built-ins"].flatMap((name) => {
  const { metafile } = buildSync({
    entryPoints: [join(dist, `node/inside/${name}.js`)],
    outfile: join(outdir, `${name}.cjs`),
    absWorkingDir: dist,
    bundle: true,
    metafile: true,
    platform: "node",
    format: "cjs",
    target: "node20.19",
    minifyWhitespace: true,
    define: { "import.meta.filename": "__filename" },
    ...(name === "main" && { banner: { js: `"use strict"; const { ${KEPT_GLOBALS} } = globalThis;` } }),
  });
  return Object.keys(metafile.inputs);
});

const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const notices = Array.from(packages, (folder) => {
  const name = folder.slice(folder.lastIndexOf("node_modules/") + "node_modules/".length);
  return `${name}\n\n${readFileSync(join(dist, folder, "LICENSE"), "utf8")}`;
});
writeFileSync(join(outdir, "NOTICES.txt"), notices.join("\n\n"));
