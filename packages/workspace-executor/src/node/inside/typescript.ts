import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { type Transform, transform } from "sucrase";

function convert(source: string, file: string, more: Transform[]): string {
  const isJsx = file.endsWith("x");
  const transforms: Transform[] = [...(/\.[cm]?tsx?$/.test(file) ? (["typescript"] as const) : []), ...more];
  return transform(source, {
    transforms: isJsx ? [...transforms, "jsx"] : transforms,
    filePath: file,
    disableESTransforms: true,
    preserveDynamicImport: true,
    injectCreateRequireForImportRequire: more.length === 0,
    jsxRuntime: "automatic",
    production: true,
  }).code;
}

/** A file as an ES module, on the same lines. One written for a CommonJS build keeps `require` and `__dirname`. */
export function toModule(source: string, file: string): string {
  const code = convert(source, file, []).replace(/^#!.*/, "");
  const values = {
    __dirname: JSON.stringify(dirname(file)),
    __filename: JSON.stringify(file),
    require: 'process.getBuiltinModule("module").createRequire(import.meta.url)',
  };
  const needed = Object.entries(values).filter(
    ([name]) =>
      new RegExp(`\\b${name}\\b`).test(code) &&
      !new RegExp(`\\b(?:const|let|var|function|import)\\s+(?:\\{[^}]*)?\\b${name}\\b`).test(code),
  );
  return needed.map(([name, value]) => `var ${name}=${value};`).join("") + code;
}

/** A file as CommonJS, on the same lines. */
export function toCommonJs(source: string, file: string): string {
  const code = convert(source, file, ["imports"]);
  if (!code.includes("import.meta")) return code;
  const meta = { url: pathToFileURL(file).href, dirname: dirname(file), filename: file };
  // Sucrase leaves `import.meta` as it is. These three uses of it are not likely to be text.
  return code.replace(/\bimport\.meta\.(url|dirname|filename)\b(?!["'`])/g, (_, key: keyof typeof meta) =>
    JSON.stringify(meta[key]),
  );
}
