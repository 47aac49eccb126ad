import { createData } from "./data.mjs";

const string = { type: "string" };
const number = { type: "number" };
const integer = { type: "integer" };
const boolean = { type: "boolean" };
const dateTime = { type: "string", format: "date-time" };
const oneOf = (...values) => ({ type: "string", enum: values });
const array = (items) => ({ type: "array", items });
const nullable = (schema) => ({ anyOf: [schema, { type: "null" }] });
const object = (required, optional = {}) => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});
const closed = (required, optional) => ({ ...object(required, optional), additionalProperties: false });
const annotations = { readOnlyHint: true };

const status = oneOf("open", "paid", "shipped", "cancelled");
const priority = oneOf("low", "medium", "high", "urgent");
const order = object(
  {
    id: string,
    customerId: string,
    status,
    total: number,
    createdAt: dateTime,
    items: array(object({ sku: string, quantity: integer, price: number })),
    tags: array(string),
    shipping: nullable(object({ carrier: string, tracking: string })),
  },
  { note: string },
);
const issue = closed({
  number: integer,
  title: string,
  state: oneOf("open", "closed"),
  priority,
  labels: array(string),
  assignee: nullable(closed({ login: string })),
  created_at: dateTime,
});
const event = object(
  {
    id: string,
    title: string,
    start: dateTime,
    end: dateTime,
    attendees: array(object({ email: string }, { response: oneOf("yes", "no", "maybe") })),
  },
  { location: string },
);
const filter = { $ref: "#/$defs/Filter" };

function find(rows, key, value) {
  const row = rows.find((candidate) => candidate[key] === value);
  if (!row) throw new Error(`Not found: ${key} ${value}`);
  return row;
}

function matches(row, where) {
  if (where.and) return where.and.every((part) => matches(row, part));
  const cell = row[where.column];
  return {
    eq: cell === where.value,
    ne: cell !== where.value,
    gt: cell > where.value,
    lt: cell < where.value,
  }[where.op];
}

function shop({ orders, customers, products }) {
  return [
    {
      name: "list_orders",
      description: "Lists orders, a page at a time.",
      annotations,
      inputSchema: closed(
        {},
        {
          status,
          customerId: string,
          cursor: { type: ["string", "null"] },
          limit: { ...integer, minimum: 1, maximum: 100, default: 3 },
        },
      ),
      outputSchema: object({ orders: array(order), nextCursor: { type: ["string", "null"] } }),
      handler({ status, customerId, cursor, limit = 3 }) {
        const all = orders.filter(
          (o) => (!status || o.status === status) && (!customerId || o.customerId === customerId),
        );
        const end = Number(cursor ?? 0) + limit;
        return { orders: all.slice(end - limit, end), nextCursor: end < all.length ? String(end) : null };
      },
    },
    {
      name: "get_order",
      description: "Gets one order.",
      annotations,
      inputSchema: object({ orderId: string }),
      outputSchema: order,
      handler: ({ orderId }) => find(orders, "id", orderId),
    },
    {
      name: "get_customer",
      description: "Gets one customer.",
      annotations,
      inputSchema: closed({ id: string }),
      outputSchema: object(
        { id: string, name: string, email: string, tier: oneOf("basic", "gold") },
        { address: object({ city: string, country: string }) },
      ),
      handler: ({ id }) => find(customers, "id", id),
    },
    {
      name: "search_products",
      description: "Finds products by title.",
      annotations,
      inputSchema: object(
        {},
        { query: string, inStock: boolean, price: object({}, { min: number, max: number }) },
      ),
      handler: ({ query = "", inStock, price: { min = 0, max = Infinity } = {} }) => ({
        products: products.filter(
          (p) =>
            p.title.toLowerCase().includes(query.toLowerCase()) &&
            (!inStock || p.stock > 0) &&
            p.price >= min &&
            p.price <= max,
        ),
      }),
    },
    {
      name: "add_tag",
      description: "Tags an order.",
      inputSchema: closed({ orderId: string, tag: string }),
      outputSchema: object({ tags: array(string) }),
      handler({ orderId, tag }) {
        const { tags } = find(orders, "id", orderId);
        tags.push(tag);
        return { tags };
      },
    },
    {
      name: "update_stock",
      description: "Sets stock counts.",
      inputSchema: object(
        { updates: array(object({ sku: string, count: integer })) },
        { reason: oneOf("restock", "audit", "damage") },
      ),
      handler({ updates }) {
        for (const { sku, count } of updates) find(products, "sku", sku).stock = count;
        return { updated: updates.length };
      },
    },
    {
      name: "refund",
      description: "Refunds an order.",
      inputSchema: closed({ orderId: string, amount: number }, { reason: string }),
      handler() {
        throw new Error("The payment provider is unavailable");
      },
    },
  ];
}

function tracker({ issues }) {
  return [
    {
      name: "list-issues",
      description: "Lists issues.",
      annotations,
      inputSchema: object(
        {},
        {
          state: oneOf("open", "closed", "all"),
          labels: array(string),
          page: { ...integer, minimum: 1 },
          per_page: integer,
        },
      ),
      outputSchema: {
        ...object({
          issues: array({ $ref: "#/definitions/Issue" }),
          total_count: integer,
          has_more: boolean,
        }),
        definitions: { Issue: issue },
      },
      handler({ state = "open", labels = [], page = 1, per_page = 30 }) {
        const all = issues.filter(
          (i) => (state === "all" || i.state === state) && labels.every((label) => i.labels.includes(label)),
        );
        return {
          issues: all.slice((page - 1) * per_page, page * per_page),
          total_count: all.length,
          has_more: page * per_page < all.length,
        };
      },
    },
    {
      name: "get-issue",
      description: "Gets one issue.",
      annotations,
      inputSchema: object({ number: integer }),
      outputSchema: issue,
      handler: ({ number }) => find(issues, "number", number),
    },
    {
      name: "create-issue",
      description: "Opens an issue.",
      inputSchema: object(
        { title: string },
        { body: string, priority, labels: array(string), assignee: nullable(string) },
      ),
      outputSchema: object({ number: integer, url: string }),
      handler({ title, priority = "medium", labels = [], assignee }) {
        const number = issues.length + 1;
        issues.push({
          number,
          title,
          state: "open",
          priority,
          labels,
          assignee: assignee ? { login: assignee } : null,
          created_at: "2025-03-15T09:00:00Z",
        });
        return { number, url: `https://tracker.example.com/${number}` };
      },
    },
    {
      name: "update-issue",
      description: "Changes an issue.",
      inputSchema: closed({
        number: integer,
        changes: closed(
          {},
          { title: string, state: oneOf("open", "closed"), priority, labels: array(string) },
        ),
      }),
      handler: ({ number, changes }) => Object.assign(find(issues, "number", number), changes),
    },
    {
      name: "add-comment",
      description: "Comments on an issue.",
      inputSchema: object({ number: integer, body: string }),
      handler: ({ number }) => `Commented on #${find(issues, "number", number).number}`,
    },
    {
      name: "whoami",
      description: "Gives the signed-in account.",
      annotations,
      inputSchema: { type: "object", properties: {} },
      handler: () => ({ login: "dev1", teams: ["web"] }),
    },
  ];
}

function files({ files }) {
  return [
    {
      name: "read_file",
      description: "Reads a text file.",
      annotations,
      inputSchema: closed({ path: string }, { head: integer }),
      handler({ path, head }) {
        if (!files.has(path)) throw new Error(`No such file: ${path}`);
        const text = files.get(path).split("\n").slice(0, head).join("\n");
        return path.endsWith(".json") ? JSON.parse(text) : text;
      },
    },
    {
      name: "write_file",
      description: "Writes a text file.",
      inputSchema: closed({ path: string, content: string }, { mode: oneOf("overwrite", "append") }),
      handler({ path, content, mode }) {
        files.set(path, (mode === "append" ? (files.get(path) ?? "") : "") + content);
        return `Wrote ${path}`;
      },
    },
    {
      name: "list_directory",
      description: "Lists a folder.",
      annotations,
      inputSchema: object({}, { path: string, recursive: boolean }),
      outputSchema: object({
        entries: array({
          oneOf: [
            object({ type: { const: "file" }, name: string, size: integer }),
            object({ type: { const: "directory" }, name: string, children: integer }),
          ],
        }),
      }),
      handler: () => ({
        entries: [
          ...[...files].map(([name, text]) => ({ type: "file", name, size: text.length })),
          { type: "directory", name: "archive", children: 0 },
        ],
      }),
    },
    {
      name: "exists",
      description: "Says whether a path exists.",
      annotations,
      inputSchema: object({ path: string }),
      outputSchema: object({ exists: boolean }),
      handler: ({ path }) => ({ exists: files.has(path) }),
    },
  ];
}

function calendar({ events }) {
  return [
    {
      name: "listEvents",
      description: "Lists the events in a period.",
      annotations,
      inputSchema: object({}, { timeMin: dateTime, timeMax: dateTime }),
      outputSchema: object({ events: array(event), timeZone: string }),
      handler: ({ timeMin = "", timeMax = "9" }) => ({
        events: events.filter((e) => e.start >= timeMin && e.start <= timeMax),
        timeZone: "UTC",
      }),
    },
    {
      name: "createEvent",
      description: "Books an event.",
      inputSchema: {
        ...object(
          { title: string, start: { $ref: "#/$defs/Time" }, end: { $ref: "#/$defs/Time" } },
          {
            attendees: array(object({ email: string }, { optional: boolean })),
            visibility: oneOf("public", "private"),
          },
        ),
        $defs: { Time: object({ dateTime }, { timeZone: string }) },
      },
      outputSchema: event,
      handler({ title, start, end, attendees = [] }) {
        events.push({
          id: `e${events.length + 1}`,
          title,
          start: start.dateTime,
          end: end.dateTime,
          attendees: attendees.map(({ email }) => ({ email })),
        });
        return events.at(-1);
      },
    },
  ];
}

function chat({ messages }) {
  return [
    {
      name: "post_message",
      description: "Posts to a channel.",
      inputSchema: object(
        { channel: string, text: string },
        {
          thread_ts: string,
          metadata: { type: "object", additionalProperties: string },
          blocks: array({
            anyOf: [
              closed({ type: { const: "section" }, text: string }),
              closed({ type: { const: "divider" } }),
            ],
          }),
        },
      ),
      outputSchema: object({ ok: boolean, ts: string }),
      handler({ text }) {
        messages.push({ ts: `1741700000.${messages.length}`, user: "bot", text });
        return { ok: true, ts: messages.at(-1).ts };
      },
    },
    {
      name: "history",
      description: "Reads a channel.",
      annotations,
      inputSchema: object({ channel: string }, { limit: integer }),
      handler: ({ limit }) => ({ messages: messages.slice(0, limit) }),
    },
    {
      name: "send_dm",
      description: "Messages one person or several.",
      inputSchema: object({ to: { anyOf: [string, array(string)] }, text: string }),
      handler: () => "Sent",
    },
  ];
}

function db({ users }) {
  const condition = closed({
    column: string,
    op: oneOf("eq", "ne", "gt", "lt"),
    value: { type: ["string", "number", "boolean", "null"] },
  });
  return [
    {
      name: "select",
      description: "Reads rows.",
      annotations,
      inputSchema: {
        ...closed({ table: string }, { where: filter, limit: integer }),
        $defs: { Filter: { anyOf: [condition, closed({ and: array(filter) })] } },
      },
      outputSchema: object({
        rows: array({ type: "object", additionalProperties: true }),
        rowCount: integer,
      }),
      handler({ where, limit }) {
        const rows = users.filter((row) => !where || matches(row, where)).slice(0, limit);
        return { rows, rowCount: rows.length };
      },
    },
    {
      name: "insert",
      description: "Adds a row.",
      inputSchema: object({ table: string, row: { type: "object" } }),
      handler: ({ row }) => ({ id: users.push({ id: users.length + 1, ...row }) }),
    },
    {
      name: "export_csv",
      description: "Gives a table as CSV.",
      annotations,
      inputSchema: object({ table: string }),
      handler: () =>
        `id,email,plan,credits\n${users.map((u) => `${[u.id, u.email, u.plan, u.credits].join(",")}\n`).join("")}`,
    },
    {
      name: "list_tables",
      description: "Names the tables.",
      annotations,
      inputSchema: { type: "object" },
      handler: () => ["users"],
    },
    {
      name: "track",
      description: "Records an event with any further properties.",
      inputSchema: { ...object({ event: string }), additionalProperties: true },
      handler: () => null,
    },
  ];
}

/** The corpus's tools, over fresh state. A handler gives the value that a script sees, or throws. */
export function createTools() {
  const data = createData();
  return Object.entries({ shop, tracker, files, calendar, "team-chat": chat, db }).flatMap(
    ([server, define]) =>
      define(data).map((tool) => ({
        server,
        ...tool,
        handler: (args = {}) => structuredClone(tool.handler(args)),
      })),
  );
}
