import { readdir, readFile } from "node:fs/promises";
import { extname } from "node:path";
import { TypecallError } from "@typecall/core";

const FOLDER = new URL("page/", import.meta.url);
const TYPES: Readonly<Record<string, string>> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

/** A response's body that is not JSON. */
export class Content {
  readonly type: string;
  readonly body: Buffer | string;

  constructor(type: string, body: Buffer | string) {
    this.type = type;
    this.body = body;
  }
}

/** The built page's files by their URL's path. No request ever leads to the disk. Throws `install_damaged`. */
export async function loadAssets(): Promise<ReadonlyMap<string, Content>> {
  try {
    const files = (await readdir(FOLDER)).map(async (name) => {
      const content = new Content(
        TYPES[extname(name)] ?? "text/plain",
        await readFile(new URL(name, FOLDER)),
      );
      return [`/assets/${name}`, content] as const;
    });
    return new Map(await Promise.all(files));
  } catch (cause) {
    throw new TypecallError("install_damaged", "The inspector's page is missing. Install Typecall again.", {
      cause,
    });
  }
}

/** The document of every view. It holds nothing of the user's. */
export function pageDocument(styleNonce: string): Content {
  return htmlDocument(
    `<link rel="stylesheet" href="/assets/style.css" nonce="${styleNonce}">
<script type="module" src="/assets/main.js"></script>`,
    "<noscript>The inspector needs JavaScript. In a terminal, typecall runs shows the same runs.</noscript>",
  );
}

/** The document of an address that is no view. */
export function missingDocument(): Content {
  return htmlDocument(
    '<link rel="stylesheet" href="/assets/style.css">',
    '<main><div class="empty"><h2>There is no such page</h2><p>See <a href="/runs">all runs</a>.</p></div></main>',
  );
}

function htmlDocument(head: string, body: string): Content {
  return new Content(
    "text/html; charset=utf-8",
    `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Typecall</title>
<link rel="icon" href="/assets/icon.svg">
${head}
</head>
<body>${body}</body>
</html>
`,
  );
}
