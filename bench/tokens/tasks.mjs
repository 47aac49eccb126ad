// Five tasks, each with two model-written transcripts. Both are sent to the real servers, and must have the same outcome.
// The direct one uses batch tools and parallel calls, and thinks for free. A script first looks at data that it has not seen.
import { readdirSync, readFileSync } from "node:fs";
import { CONTACTS, ORDERS, RECEIPTS, SOURCES, TODO } from "./data.mjs";

/** @typedef {[name: string, args: Record<string, unknown>]} Call */
/** @typedef {(...calls: Call[]) => Promise<string[]>} Turn One request to the model: its calls, and their replies. */
/**
 * @typedef {object} Task
 * @property {string} title
 * @property {string} request What the user says.
 * @property {Record<string, string>} files
 * @property {(turn: Turn) => Promise<unknown>} direct Gives the answer.
 * @property {string[]} scripts The last one's value is the answer.
 * @property {(path: (name: string) => string) => unknown} [effect] Read in place of the answer.
 * @property {unknown} expected
 */

/** @type {(orders: typeof ORDERS) => Record<string, number>} */
function revenueOf(orders) {
  /** @type {Record<string, number>} */
  const totals = {};
  for (const { region, status, cents } of orders)
    if (status === "paid") totals[region] = (totals[region] ?? 0) + cents;
  return totals;
}

/** The files in a reply of `read_multiple_files`. @type {(reply?: string) => { path: string, text: string }[]} */
const filesIn = (reply = "") =>
  reply
    .split("\n---\n")
    .map((part) => ({ path: part.split(":\n")[0] ?? "", text: part.slice(part.indexOf("\n")) }));

/** @type {(files: { path: string, text: string }[]) => string[]} */
const todosIn = (files) =>
  files
    .flatMap(({ path, text }) =>
      (text.match(/TODO.*/g) ?? []).map((todo) => `${path.split("/").at(-1)}: ${todo}`),
    )
    .sort();

/** @type {(files: { path: string, text: string }[]) => Record<string, string>} */
const byPath = (files) => Object.fromEntries(files.map(({ path, text }) => [path, text]));

/** @type {(contact: Record<string, string | undefined>) => object} */
const entityOf = ({ name, firm, email }) => ({
  name,
  entityType: "person",
  observations: [`Works at ${firm}`, email],
});

/** @type {Task[]} */
export const TASKS = [
  {
    title: "Read one short file",
    request: "What is in todo.md?",
    files: { "todo.md": TODO },
    direct: async (turn) => (await turn(["read_text_file", { path: "todo.md" }]))[0],
    scripts: ['return (await tools.files.read_text_file({ path: "todo.md" })).content;'],
    expected: TODO,
  },
  {
    title: "Total 300 orders by region",
    request: "What is the paid revenue for each region in orders.json?",
    files: { "orders.json": `[\n${ORDERS.map((order) => JSON.stringify(order)).join(",\n")}\n]\n` },
    direct: async (turn) =>
      revenueOf(JSON.parse((await turn(["read_text_file", { path: "orders.json" }])).join(""))),
    scripts: [
      'return (await tools.files.read_text_file({ path: "orders.json", head: 6 })).content;',
      `const { content } = await tools.files.read_text_file({ path: "orders.json" });
const totals: Record<string, number> = {};
for (const order of JSON.parse(content)) {
  if (order.status === "paid") totals[order.region] = (totals[order.region] ?? 0) + order.cents;
}
return totals;`,
    ],
    expected: revenueOf(ORDERS),
  },
  {
    title: "Find the TODOs in 30 files",
    request: "List the TODO comments in src.",
    files: byPath(SOURCES),
    async direct(turn) {
      const [listing = ""] = await turn(["list_directory", { path: "src" }]);
      const paths = listing.split("\n").map((line) => line.replace("[FILE] ", "src/"));
      return todosIn(filesIn((await turn(["read_multiple_files", { paths }]))[0]));
    },
    scripts: [
      'return (await tools.files.list_directory({ path: "src" })).content;',
      `const { content } = await tools.files.list_directory({ path: "src" });
const names = content.split("\\n").map((line) => line.replace("[FILE] ", ""));
const found = await std.map(names, async (name) => {
  const file = await tools.files.read_text_file({ path: "src/" + name });
  return (file.content.match(/TODO.*/g) ?? []).map((todo) => name + ": " + todo);
});
return found.flat().sort();`,
    ],
    expected: todosIn(SOURCES),
  },
  {
    title: "Copy 60 contacts to another server",
    request: "Add everyone in contacts.csv to the knowledge graph, with their firm and email.",
    files: {
      "contacts.csv": ["name,firm,email", ...CONTACTS.map((row) => Object.values(row).join())].join("\n"),
    },
    async direct(turn) {
      const [csv = ""] = await turn(["read_text_file", { path: "contacts.csv" }]);
      const rows = csv.split("\n").map((line) => line.split(","));
      await turn([
        "create_entities",
        { entities: rows.slice(1).map(([name, firm, email]) => entityOf({ name, firm, email })) },
      ]);
    },
    scripts: [
      'return (await tools.files.read_text_file({ path: "contacts.csv", head: 4 })).content;',
      `const { content } = await tools.files.read_text_file({ path: "contacts.csv" });
const entities = std.csv.parse(content).map(({ name, firm, email }) => ({
  name,
  entityType: "person",
  observations: ["Works at " + firm, email],
}));
return (await tools.memory.create_entities({ entities })).entities.length;`,
    ],
    effect: (path) =>
      readFileSync(path("memory.jsonl"), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    expected: CONTACTS.map((contact) => ({ type: "entity", ...entityOf(contact) })),
  },
  {
    title: "Rename 20 files by their content",
    request: "Rename each receipt in scans to its date.",
    files: byPath(RECEIPTS),
    async direct(turn) {
      const [listing = ""] = await turn(["list_directory", { path: "scans" }]);
      const paths = listing.split("\n").map((line) => line.replace("[FILE] ", "scans/"));
      const files = filesIn((await turn(["read_multiple_files", { paths }]))[0]);
      /** @type {Call[]} */
      const moves = files.map(({ path, text }) => [
        "move_file",
        { source: path, destination: `scans/${/Date: (\S+)/.exec(text)?.[1]}.txt` },
      ]);
      await turn(...moves);
    },
    scripts: [
      'return (await tools.files.list_directory({ path: "scans" })).content;',
      'return (await tools.files.read_text_file({ path: "scans/scan0001.txt" })).content;',
      `const { content } = await tools.files.list_directory({ path: "scans" });
const paths = content.split("\\n").map((line) => line.replace("[FILE] ", "scans/"));
await std.map(paths, async (source) => {
  const file = await tools.files.read_text_file({ path: source });
  const date = file.content.match(/Date: (\\S+)/)![1];
  await tools.files.move_file({ source, destination: "scans/" + date + ".txt" });
});
return paths.length;`,
    ],
    effect: (path) => readdirSync(path("files/scans")).sort(),
    expected: RECEIPTS.map(({ date }) => `${date}.txt`),
  },
];
