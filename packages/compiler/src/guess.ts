import type { Guess } from "@typecall/core";

/** What the compiler writes around a script that it need not change. */
const WRAPPER = ["(async(__input,context)=>{return(async()=>{", "\n})();})"];
const MAX_CHARS = 20_000;
/** The usual signs of a fence, a module or a type, any of which changes the code. */
const CHANGED =
  /^(?:```|import|export|interface|type|enum)\b|\bas [\w{]|(?:\(|\bconst |\blet )\w+\??:|\): \w|\w<[\w[\], ]+>\(|[\w)\]]![.;)]/m;
const SERVER = /\btools(?:\.([\w$]+)|\[["']([^"'\n]+)["']\])/g;

/** What reading `source` will probably give, from a glance at its text. Nothing relies on it being right. */
export function guess(source: string): Guess | undefined {
  if (source.length > MAX_CHARS) return undefined;
  const servers = new Set<string>();
  for (let found = SERVER.exec(source); found !== null; found = SERVER.exec(source))
    servers.add(found[1] ?? found[2] ?? "");
  const isUnchanged = /^return\b/m.test(source) && !CHANGED.test(source);
  return { servers: [...servers], ...(isUnchanged && { code: WRAPPER.join(source) }) };
}
