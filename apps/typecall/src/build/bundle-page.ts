// Bundles the inspector's page with its libraries, so that users install none of them and the page needs no network.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const root = join(import.meta.dirname, "../..");
const outdir = join(root, "dist/inspector/page");

rmSync(outdir, { recursive: true, force: true });
const { metafile } = buildSync({
  entryPoints: { main: "page/src/main.tsx", style: "page/src/styles/index.css", icon: "page/icon.svg" },
  loader: { ".svg": "copy" },
  absWorkingDir: root,
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: ["chrome118", "firefox136", "safari17"],
  legalComments: "none",
});

const folders = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
);
const notices = Array.from(folders, (folder) => {
  const name = folder.slice(folder.lastIndexOf("node_modules/") + "node_modules/".length);
  return `${name}\n\n${readFileSync(join(root, folder, "LICENSE"), "utf8")}`;
});
writeFileSync(join(outdir, "NOTICES.txt"), notices.sort().join("\n\n"));
