// An event source over a text file. Each line that is appended is an event, whose id is its line number,
// and the line "withdraw 7" takes back line 7.
//
//   node source.mjs FILE SOCKET
import { readFile } from "node:fs/promises";
import { serveEventSource } from "@typecall/relay/triggers";

const [file, socket] = process.argv.slice(2);
if (socket === undefined) {
  console.error("Usage: node source.mjs FILE SOCKET");
  process.exit(2);
}

/** The file's whole lines. One that is still being written has no newline yet. */
async function lines() {
  const text = await readFile(file, "utf8").catch((error) => {
    if (error.code !== "ENOENT") throw error;
    return "";
  });
  return text.split(/\r?\n/).slice(0, -1);
}

const server = await serveEventSource(socket, {
  head: async () => String((await lines()).length),

  async poll(cursor, limit) {
    const all = await lines();
    const start = Number(cursor);
    if (start > all.length) throw new Error("The file has shrunk. Remove this source and add it again.");
    const page = all
      .slice(start, start + limit)
      .map((data, index) => ({ id: String(start + index + 1), data }));
    return {
      events: page.filter(({ data }) => data !== "" && !/^withdraw \d+$/.test(data)),
      cursor: String(start + page.length),
    };
  },

  async withdrawn(ids) {
    const all = await lines();
    return ids.filter((id) => all.includes(`withdraw ${id}`));
  },
});

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void server.close());
console.log(`Serving ${file} on ${socket}`);
